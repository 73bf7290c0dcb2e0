"""What a column's heading means, word by word, in the languages that results are often kept in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from skilldesk.domain.names import fold
from skilldesk.importing.glossary import in_english

_WORDS = {
    "home": "home heim local locale locales domicile dom casa thuis hemma hjemme koti host hosts gospodarz"
    " gospodarze mandante domaci хозяева recevant hjemmelag hazai white weiss blanc blancs blancas bianco"
    " brancas biale wit белые sahibi",
    "first": "red left for our my your us own challenger pro favor fatti pour voor eigene eigen nous wir"
    " nosotros noi wij",
    "second": "away visitor visitors visiting visit road guest guests gast gaste auswarts exterieur ext"
    " visiteur visiteurs visitante ospite ospiti trasferta fora uit borta ude borte vieras gosc goscie hoste"
    " гости black schwarz noir noirs negras nero zwart pretas czarne черные blue right against their them"
    " eux ellos loro contre tegen gegen subiti sofridos defending challenged challengee vendeg deplasman"
    " conceded allowed",
    "opponent": "opponent opponents opp opposition gegner adversaire rival avversario adversario"
    " tegenstander rivals rivales rivale oponente oppo",
    "winner": "w winner winners winning victor sieger gewinner vainqueur vainqueurs gagnant gagnants"
    " ganador ganadores vincitore vincente winnaar vinnare vinder vinner vencedor zwyciezca voittaja"
    " победитель",
    "loser": "l loser losers looser losing lost defeated beaten verlierer perdant perdants perdedor"
    " perdedores perdente sconfitto verliezer forlorare taber taper przegrany haviaja проигравший",
    "1": "a one i",
    "2": "b two ii",
    "3": "c three",
    "4": "four",
    "5": "five",
    "player": "player players p partner partners spieler joueur joueurs jugador jugadores giocatore speler"
    " spelare jogador gracz игрок driver rider runner athlete competitor entrant participant teilnehmer"
    " fahrer pilote piloto horse boat helm golfer bowler fencer fighter attack attacker offense offence"
    " defence defense defender front back goalie keeper skip striker model",
    "team": "team teams t side club pair couple mannschaft verein paar equipe equipo squadra ploeg lag hold"
    " druzyna команда pareja dupla coppia paire doppel takim",
    "name": "name names nom nombre nome naam namn navn имя",
    "name part": "forename surname last family famille given vorname nachname prenom apellido cognome",
    "goals": "goals goal tore buts goles gol gols golos reti doelpunten mal bramki голы g",
    "score": "score scores scored puntuacion punteggio placar skor",
    "points": "points point pts vp punkte puntos punti punten pontos poang punkty очки total adjusted"
    " corrected",
    "sets": "sets frames legs satze",
    "units": "games runs holes shots",
    "low": "time strokes gross net nett seconds zeit temps tiempo elapsed",
    "set": "set satz manche",
    "result": "result results res outcome ergebnis resultat resultado marcador risultato uitslag wynik"
    " tulos vysledek endstand результат счет",
    "margin": "margin by diff difference",
    "wins": "wins win won sieg gewonnen victoire victoria vitoria vittoria siege victoires victorias"
    " vitorias vittorie count freq frequency",
    "losses": "losses lose niederlagen defaites derrotas sconfitte",
    "draws": "draw draws drawn tie tied ties remis unentschieden",
    "place": "place placement colocacao posicao piazzamento placing position pos rank finish finishing"
    " platz platzierung rang posicion puesto"
    " posizione plaats classement место",
    "date": "date dates datum fecha data dato pvm tarih дата when played timestamp datetime period",
    "year": "year jahr annee ano anno jaar",
    "month": "month monat mois mes",
    "day": "day tag jour dia",
    "event": "event tournament tourney competition comp league division div cup championship turnier"
    " wettbewerb liga tournoi ligue torneo torneio competicion campeonato campionato toernooi competitie"
    " turnering turniej турнир",
    "season": "season saison temporada stagione seizoen sasong sezon сезон",
    "round": "round rnd rd stage session phase matchday matchweek gameweek week wk runde spieltag tour"
    " semaine semana settimana woche journee ronda jornada turno giornata ronde speelronde omgang rodada"
    " kolejka hafta тур",
    "match": "match game race heat track circuit prix fixture contest spiel rennen partie begegnung paarung"
    " rencontre course carrera partido gara partita partida jogo wedstrijd kamp",
    "neutral": "neutral neutre",
    "ground": "venue ground site location loc",
    "court": "court table board pitch rink lane field tisch brett feld terrain pista cancha campo baan",
    "group": "group pool gruppe groupe grupo girone poule groep",
    "clock": "kickoff uhrzeit anstoss heure hora ora tijd klo godzina saat время",
    "colour": "colour color farbe couleur",
    "status": "status",
    "sport": "sport sportart deporte",
    "rated": "rated",
    "notes": "notes note comment comments remark remarks bemerkung bemerkungen notizen remarques notas",
    "shoot-out": "pen pens penalty penalties shootout pso elfmeter",
    "extra": "extra et aet overtime verlangerung prolongation prorroga",
    "done": "finished completed complete",
    "official": "referee umpire ref arbiter official scorer scorers author submitted reporter user",
    "handicap": "handicap hcp hdcp hcap",
    "money": "debit credit balance amount fee",
    "id": "id no nr num number code",
    "half": "ht half halftime halbzeit hz birth born dob updated grid start starting order elo rating seed"
    " odds predicted expected forecast previous agg aggregate",
    "": "of the s who de du del der di ev is ft full fulltime final utc grand actual overall gun chip",
}
_SENSE = {word: sense for sense, words in _WORDS.items() for word in fold(words).split()}
_SHORT = {
    "fthg": "home goals",
    "ftag": "away goals",
    "hg": "home goals",
    "ag": "away goals",
    "goals scored": "goals for",
    "gf": "goals for",
    "ga": "goals against",
    "ws": "winner score",
    "ls": "loser score",
    "gc": "goals against",
    "bp": "goals for",
    "bc": "goals against",
    "rs": "runs for",
    "ra": "runs against",
    "pf": "points for",
    "pa": "points against",
    "ftr": "result",
    "ft": "result",
    "overall": "all told",
    "full time": "result",
    "final": "result",
    "w l": "result",
    "win loss": "result",
    "h a": "venue",
    "wloc": "venue",
    "home away": "venue",
    "won by": "result",
    "won": "winner",
    "champion": "winner",
    "runner up": "loser",
    "runners up": "loser",
    "defender": "defending",
    "d": "draws",
    "winner tie": "winner",
    "loser tie": "loser",
    "home neutral": "home",
    "visitor neutral": "away",
    "r fighter": "red fighter",
    "b fighter": "blue fighter",
    "first name": "forename",
    "start date": "date",
    "date time": "date",
    "kick off": "kickoff",
    "ko": "kickoff",
    "start": "kickoff start",
    "start time": "kickoff start",
}
_TOKEN = re.compile(r"\d+(?:st|nd|rd|th)?|[^\W\d_]+")
_ORDINALS = {
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "fourth": "4th",
    "gold": "1st",
    "silver": "2nd",
    "bronze": "3rd",
}
_NUMBER = re.compile(r"([1-9]\d?)(st|nd|rd|th)?", re.ASCII)
SIDES = ("home", "first", "second", "winner", "loser")
_NAMING = {"player", "team", "name", "name part", "id", "opponent", "ordinal"}
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_OF_OUTCOME = re.compile(r"^(?:(win)|lose|loss)(?= (?:score|points|pts|goals|team|player|name|id)\b)")
_SCORING = ("goals", "score", "sets", "points", "units")


@dataclass(frozen=True, slots=True)
class Heading:
    senses: frozenset[str]
    numbers: tuple[int, ...]
    """From `Team 2`, `Player B`. The number of a set is not among them."""
    unknown: int
    """How many of its words mean nothing here."""

    def says(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    @property
    def side(self) -> str | None:
        found = [side for side in SIDES if side in self.senses]
        return found[0] if len(found) == 1 else None

    @property
    def topics(self) -> frozenset[str]:
        """What it is about, whichever side's and however named."""
        return self.senses - {*SIDES, *_NAMING}

    @property
    def is_name(self) -> bool:
        return not self.unknown and not self.topics and bool(self.senses - {"id"} or self.numbers)

    @property
    def score_rank(self) -> int | None:
        """For a side's score, how surely it is the one that decided the match. The lowest is surest."""
        if self.unknown or not self.topics - {"match", "wins"} <= {*_SCORING, "result", "set"}:
            return None
        ranks = [rank for rank, sense in enumerate(("set", *_SCORING, "result")) if sense in self.senses]
        return min(ranks, default=None)


@lru_cache(1 << 12)
def heading(text: str) -> Heading:
    # As in German, Polish or Spanish: `1. Platz`, `2º`.
    text = re.sub(r"^([1-9])(?:\.?[º°ª]|\.|位|등) ?(?=[^\W\d]*$)", r"\1th ", text)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", in_english(text[:80]).replace("#", " no "))
    phrase = " ".join(_TOKEN.findall(fold(re.sub(r"(?<=.)\(\D*\)", "", spaced))))
    phrase = _SHORT.get(phrase, phrase).replace("full time", "ft").replace("first name", "forename")
    phrase = re.sub("(?:after )?extra time", "extra", phrase).replace("who won", "winner")
    phrase = re.sub(r"^h (?=name|score)", "home ", re.sub(r"^v (?=name|score)", "visitor ", phrase))
    phrase = re.sub(" (?:en )?contra$", " against", phrase).replace(" a favor", " for")
    phrase = _OF_OUTCOME.sub(lambda found: "winner" if found[1] else "loser", phrase)
    # Tennis sites head the games of each set W1, L1, W2, L2.
    phrase = re.sub(r"^([wl]) (\d)$", r"\1 set \2", phrase)
    phrase = re.sub(r"\b(?:set|game|satz|manche) \d\b", "set", phrase)
    # The side's number comes first, as in `Team A Player 1`.
    phrase = re.sub(r"^(\w+ [1-5]) ((?:team|t|side|pair|mannschaft|equipe|equipo) \w)$", r"\2 \1", phrase)
    senses = [sense for word in phrase.split() for sense in _senses(_ORDINALS.get(word, word))]
    return Heading(
        frozenset(sense for sense in senses if sense and not sense.isdigit()),
        tuple(int(sense) for sense in senses if sense and sense.isdigit()),
        senses.count(None),
    )


def words_of(text: str) -> list[str]:
    """As written, from `homeTeam_2` too."""
    return _WORD.findall(text[:80])


def headings_of(header: Sequence[str]) -> list[Heading]:
    """With those that only their neighbours explain.

    They are `F` before `A`, sets merged over two columns, a winner and a runner-up before a third, and
    the four winds, among which `W` is no winner.
    """
    texts, pairs = list(header), list(pairwise((*header, "?")))
    if {"E", "S", "W", "N"} <= set(header):
        texts = [re.sub(r"(?<![^\W_])W(?![^\W_])", "West", text) for text in texts]
    for at, label in own_labels(header).items():
        texts[at] = " ".join(("our", *(word for word in words_of(header[at]) if word not in label.split())))
    merged = [not after for text, after in pairs if heading(text).senses == {"set"}]
    for at, (text, after) in enumerate(pairs):
        if (text, after) == ("F", "A"):
            texts[at : at + 2] = "GF", "GA"
        elif at and heading(header[at - 1]).senses == {"winner"} and heading(after) == heading("3rd"):
            texts[at - 1 : at + 1] = "1st", "2nd"
        elif heading(text).senses == {"set"} and all(merged):
            texts[at : at + 2] = "Set A", "Set B"
    return list(map(heading, texts))


def own_labels(header: Sequence[str]) -> dict[int, str]:
    """Beside `Opponent score`, `Owls score` is headed by the name of the side whose log it is."""
    labels, meanings = {}, list(map(heading, header[:100]))
    for theirs in (one for one in meanings if one.says("opponent") and one.topics and not one.unknown):
        alike = [at for at, one in enumerate(meanings) if one.topics == theirs.topics and one != theirs]
        unknown = {at: [word for word in words_of(header[at]) if heading(word).unknown] for at in alike}
        if (
            len(alike) == 1
            and unknown[alike[0]]
            and not (meanings[alike[0]].side or meanings[alike[0]].numbers)
        ):
            labels[alike[0]] = " ".join(unknown[alike[0]])
    return labels


def tables_abreast(header: Sequence[str]) -> list[list[int]]:
    """The columns of each table, if the headings of both sides and their result repeat across the row."""
    headed = [at for at, text in enumerate(header) if text]
    texts = [header[at] for at in headed]
    widths = (width for width in range(2, 20) if texts == texts[:width] * (len(texts) // width))
    width = next(widths, 0)
    sides = {heading(text).side for text in texts[:width] if heading(text).is_name}
    if not 2 < width < len(texts) or not (sides >= {"home", "second"} or sides >= {"winner", "loser"}):
        return []
    return [headed[start : start + width] for start in range(0, len(headed), width)]


def _senses(word: str) -> tuple[str | None, ...]:
    """A word may be several run together, as in `hometeam`, `Heimtore` and `Wsets`."""
    if found := _NUMBER.fullmatch(word):
        return (found[1], "ordinal") if found[2] else (found[1],)
    endings = [word.removesuffix(ending) for ending in ("s", "e", "es", "en") if len(word) > 6]
    if sense := next(
        (_SENSE[one] for one in endings if one in _SENSE and word not in _SENSE), _SENSE.get(word)
    ):
        return ("second", sense) if sense == "opponent" else (sense,)
    if word in _SENSE:
        return ()
    for cut in range(1, len(word)):
        start, end = word[:cut], word[cut:]
        whole = (len(start) > 2 or start in ("w", "l", "ht")) and (len(end) > 2 or end in ("a", "b", "id"))
        if whole and start in _SENSE and end in _SENSE:
            return *_senses(start), *_senses(end)
        if min(len(start), len(end) - 3) > 2 and start in _SENSE and None not in (rest := _senses(end)):
            return *_senses(start), *rest
    return (None,)
