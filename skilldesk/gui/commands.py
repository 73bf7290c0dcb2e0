"""Menu commands. One declaration gives the menu entry and its keys."""

from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    text: str
    target: str
    """A function that takes the `Shell`, as `module:name` in this package. It is imported when first used."""
    keys: str | QKeySequence.StandardKey = ""
    needs_archive: bool = True


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("&New archive…", "opening:new_archive", Key.New, needs_archive=False),
        Command("&Open…", "opening:choose_archive", Key.Open, needs_archive=False),
        Command("&Close archive", "opening:close_archive", "Ctrl+W"),
        None,
        Command("&Import…", "transfer.commands:import_files", "Ctrl+I", needs_archive=False),
        Command("Import a&gain", "transfer.commands:import_again", "Ctrl+Shift+I"),
        Command(
            "Import copied cell&s", "transfer.commands:import_pasted", "Ctrl+Shift+V", needs_archive=False
        ),
        Command("Pas&t imports…", "transfer.past:show_imports"),
        Command("&Export…", "transfer.export:export_matches", "Ctrl+Shift+E"),
        None,
        Command("Publish a &report…", "reports.commands:report", "Ctrl+R"),
        Command("Repeat &last report", "reports.commands:repeat_report", "Ctrl+Shift+R"),
        Command("P&ublish site…", "reports.site:publish_site", "Ctrl+U"),
        Command("Re&fresh site", "reports.site:refresh_site", "Ctrl+Shift+U"),
        Command("&Print…", "reports.commands:print_report", "Ctrl+P"),
        None,
        Command("Chec&k the archive…", "safety.check:check_archive", "Ctrl+K"),
        Command("&Back up now", "safety.copies:back_up_now"),
        Command("Save a cop&y…", "safety.copies:save_copy", "Ctrl+Shift+S"),
        Command("Restore &a backup…", "safety.restore:restore_backup", needs_archive=False),
        None,
        Command("&Quit", "opening:quit_application", "Ctrl+Q", needs_archive=False),
    ],
    "&Edit": [
        Command("New &event…", "enter.page:new_event", "Ctrl+E"),
        Command("New &tournament…", "tournament.page:new_tournament", "Ctrl+T"),
        Command("&Details…", "details:show_details"),
        Command("Your own s&ports…", "enter.sport_dialog:edit_sports"),
    ],
    "&View": [],
    "&Help": [
        Command("&Manual", "help:show_help", "F1", needs_archive=False),
        Command("Keyboard &shortcuts", "help:show_shortcuts", "Ctrl+/", needs_archive=False),
        Command("&About SkillDesk", "help:show_about", needs_archive=False),
    ],
}
"""None is a separator."""
