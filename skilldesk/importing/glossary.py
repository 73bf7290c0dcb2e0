"""Words for won and lost, and those of further languages put into English for the same rules to read."""

import re
import unicodedata
from functools import lru_cache

from skilldesk.domain.names import fold, spelling
from skilldesk.sports import DRAW

_TERMS = {
    "date": "日期 日付 日時 年月日 対局日 試合日 開催日 比賽日 比赛日 날짜 일자 일시 경기일 تاريخ تاریخ"
    " תאריך तारीख दिनांक วันที่ ngày ngay tanggal tarikh tgl ημερομηνία päivä päivämäärä dags kuupäev",
    "timestamp": "タイムスタンプ 타임스탬프 时间戳 時間戳記",
    "kickoff": "时间 時間 時刻 시간 وقت שעה समय giờ jam waktu",
    "time": "用时 用時 耗时 タイム เวลา thời_gian čas czas aika",
    "player": "选手 選手 玩家 球员 球員 队员 隊員 棋手 运动员 プレイヤー プレーヤー 対局者 参加者 선수"
    " 플레이어 참가자 لاعب بازیکن שחקן खिलाड़ी ผู้เล่น người_chơi cầu_thủ vđv pemain oyuncu гравець"
    " участник играч hráč hrac igrač játékos jatekos jucător jucator pelaaja spiller zawodnik παίκτης",
    "partner": "搭档 队友 パートナー 파트너 teammate mitspieler compañero parceiro partenaire напарник",
    "name": "姓名 名字 名前 氏名 昵称 名 이름 성명 닉네임 명 اسم نام שם नाम ชื่อ tên nama isim фио ім'я"
    " jméno név nume nimi όνομα",
    "team": "队伍 隊伍 球队 球隊 战队 队 隊 チーム ペア 팀 فريق تیم קבוצה टीम ทีม đội tim tým csapat echipa"
    " joukkue ομάδα",
    "home": "主队 主隊 主场 ホーム 홈 مضيف میزبان מארחת เจ้าบ้าน chủ_nhà đội_nhà tuan_rumah господарі"
    " domaćin gazde",
    "away": "客队 客隊 客场 アウェイ アウェー ビジター 원정 어웨이 ضيف میهمان אורחת ทีมเยือน khách tamu"
    " гості gost oaspeți",
    "opponent": "对手 對手 对方 對方 対戦相手 相手 상대 상대방 خصم منافس حریف יריב יריבה คู่แข่ง đối_thủ"
    " lawan rakip соперник противник суперник soupeř súper przeciwnik rywal ellenfél vastustaja"
    " motståndare modstander motstander αντίπαλος",
    "our": "我方 己方 自分 自 우리",
    "white": "白 백 bílý világos",
    "black": "黑 黒 흑 černý sötét",
    "red": "红 紅 赤 레드 đỏ",
    "blue": "蓝 藍 青 블루 xanh",
    "left": "先手 左 선공",
    "right": "后手 後手 右 후공",
    "winner": "胜者 勝者 胜方 勝方 获胜者 获胜方 获胜 獲勝 赢家 贏家 胜利者 勝利者 승자 승리자 우승자 فائز"
    " برنده מנצח מנצחת विजेता ผู้ชนะ pemenang kazanan galip переможець победник vítěz víťaz pobjednik"
    " győztes câștigător νικητής",
    "loser": "负者 負者 败者 敗者 负方 負方 败方 敗方 输家 輸家 패자 패배자 خاسر بازنده מפסיד उपविजेता"
    " ผู้แพ้ kaybeden переможений poražený vesztes ηττημένος",
    "win": "胜 勝 胜利 勝利 勝ち 赢 贏 승 승리 فوز برد ניצחון जीत ชนะ thắng menang galibiyet перемога"
    " výhra győzelem victorie seger sejr seier νίκη",
    "lose": "负 負 败 敗 失败 失敗 敗北 負け 输 輸 패 패배 خسارة باخت הפסד हार แพ้ thua kalah mağlubiyet"
    " поразка prohra vereség înfrângere ήττα",
    "draw": "平 和 平局 和棋 引き分け 引分 무 무승부 تعادل مساوی תיקו ड्रॉ เสมอ hòa hoà seri beraberlik"
    " berabere нічия remíza döntetlen tasapeli oavgjort uafgjort uavgjort ισοπαλία",
    "result": "结果 結果 赛果 賽果 胜负 勝負 勝敗 결과 승패 نتيجة نتیجه תוצאה परिणाम ผล ผลการแข่งขัน"
    " kết_quả ket_qua hasil sonuç eredmény rezultat výsledok резултат αποτέλεσμα",
    "score": "比分 得分 分数 分數 スコア 得点 点数 點數 素点 점수 스코어 득점 امتیاز ניקוד स्कोर คะแนน"
    " สกอร์ tỉ_số tỷ_số ti_so ty_so điểm рахунок skóre scor σκορ",
    "score against": "失分 失点 失球 실점",
    "points": "积分 積分 ポイント 点 포인트 승점 نقاط נקודות अंक แต้ม poin puan бали pont pontszám puncte"
    " pisteet poeng",
    "goals": "进球 進球 ゴール 골 أهداف اهداف שערים bàn_thắng góly maalit",
    "sets": "局分 局数 局數 セット数",
    "set": "セット 세트 séc hiệp сет erä",
    "place": "名次 排名 顺位 順位 着順 순위 등수 مركز ترتيب رتبه מקום स्थान อันดับ hạng peringkat місце"
    " pořadí miejsce helyezés sija sijoitus placering plassering θέση",
    "match": "比赛 比賽 场次 場次 对局 對局 対局 対戦 試合 ゲーム 半荘 半庄 경기 게임 매치 مباراة بازی משחק"
    " मैच trận pertandingan maç матч игра гра zápas mecz meccs ottelu",
    "round": "轮次 輪次 轮 輪 回戦 節 ラウンド 라운드 회차 جولة סיבוב מחזור รอบ vòng babak раунд kolo"
    " forduló kierros",
    "event": "赛事 賽事 大会 联赛 リーグ 대회 리그 بطولة giải_đấu turnamen turnuva турнір turnaj turnaus",
    "season": "赛季 賽季 シーズン 시즌 موسم עונה mùa_giải musim kausi",
    "venue": "地点 地點 场地 場地 会場 場所 장소 경기장 ملعب địa_điểm tempat",
    "notes": "备注 備註 備考 メモ 비고 메모 ملاحظات הערות หมายเหตุ ghi_chú catatan примечание poznámka",
    "no": "编号 編號 序号 序號 番号 번호 stt",
    "1": "一 甲 أول اول",
    "2": "二 乙 ثاني دوم",
    "3": "三",
    "4": "四",
    "": "方 第 の 的",
}
_ENGLISH = {
    spelling(term.replace("_", " ")): word for word, terms in _TERMS.items() for term in terms.split()
}
OUTCOME_WORDS = {
    word: side
    for side, words in {
        1: "w win wins won winner victory sieg gewonnen victoire gagne victoria ganado vittoria vinto vitoria"
        " winst vinst voitto wygrana победа ○ 〇 ◯",
        2: "l loss lost lose loses loser defeat niederlage verloren defaite perdu derrota perdido sconfitta"
        " perso verlies forlust tappio porazka поражение ●",
        DRAW: "d t draw drew drawn tie tied halved remis unentschieden empate nul pareggio gelijk ничья △"
        " egalite nulle patt remise tablas gleichstand gelijkspel stalemate",
    }.items()
    for word in fold(f"{words} {_TERMS[{1: 'win', 2: 'lose', DRAW: 'draw'}[side]]}").split()
}
"""How a match ended for the side whose row it is."""
VERBS = (
    dict.fromkeys(("beat", "beats", "bt", "def", "def.", "d.", "defeated", "won against"), 1)
    | dict.fromkeys(("lost to", "loses to", "def by", "def. by", "defeated by", "beaten by"), 2)
    | dict.fromkeys(("wins against", "defeats", "schlagt", "gana a", "venceu", "batte", "○-●", ">"), 1)
    | dict.fromkeys(("lost against", "verliert gegen", "pierde con", "perdeu para", "●-○", "<"), 2)
    | dict.fromkeys(("drew", "drew with", "halved with", "tied with"), DRAW)
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUN = re.compile(f"[{_UNSPACED}]+")
_LONGEST_FIRST = sorted(_ENGLISH, key=len, reverse=True)
_WITHIN = re.compile("|".join(filter(_RUN.match, _LONGEST_FIRST)))
_WHOLE = re.compile(
    rf"(?<![^\W\d_])(?:ال)?({'|'.join(term for term in _LONGEST_FIRST if not _RUN.match(term))})(?![^\W\d_])",
    re.IGNORECASE,
)
_PLACE = re.compile(r"第?([1-9一二三四])[位着名위등]")
_GAME = re.compile(r"第?([1-9一二三四]) ?(?:局|盘|盤|セット|ゲーム|세트)")


@lru_cache(1 << 12)
def in_english(text: str) -> str:
    """Whatever is not in the glossary stays as it is."""
    if not text.isascii():
        text = _GAME.sub(r" game \1 ", unicodedata.normalize("NFKC", text))
        text = _PLACE.sub(lambda found: f" {_ENGLISH.get(found[1], found[1])}th ", text)
        text = _RUN.sub(_parted, text)
    return " ".join(_WHOLE.sub(lambda found: _ENGLISH.get(spelling(found[1]), found[0]), text).split())


def _parted(run: re.Match[str]) -> str:
    """Beside characters that are not understood, a single one is as likely to be part of a name."""
    least = 2 if _WITHIN.sub("", run[0]) else 1
    words = _WITHIN.sub(lambda term: f" {_ENGLISH[term[0]]} " if len(term[0]) >= least else term[0], run[0])
    return f" {words} "
