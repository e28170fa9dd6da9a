"""Make the manual page and the shells' completions from the program's own --help, so that they never fall behind."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """A flag or a command, with the help's words for it."""

    name: str
    short: str
    value: str
    text: str

    @property
    def choices(self) -> list[str]:
        """The words that a flag takes, which its text starts with or gives after "One of"."""
        listed = re.search(r"(?:^|One of )([\w-]+(, [\w-]+)+)", self.text)
        return listed[1].split(", ") if listed and self.value in ("WORD", "B") else []


@dataclass(frozen=True)
class Help:
    """`flags` has the editor's under the empty name."""

    summary: str
    closing: str
    commands: list[Entry]
    flags: dict[str, list[Entry]]
    arguments: dict[str, list[Entry]]


def entries(text: str) -> list[Entry]:
    """An entry's text starts in column 30, on its own line or the next."""
    found = []
    for head, rest in re.findall(r"^( {2,10}\S.*)((?:\n {30}.*)*)", text, re.MULTILINE):
        has_text = len(head) > 30 and head[29] == " " and not re.search(r"Excludes:|Needs:| \.\.\. ?$| $", head[28:])
        short = re.findall(r"^\s*(?:-\w,)?", head)[0]
        names = (head[:30] if has_text else head).removeprefix(short).split()
        value = names[1] if len(names) > 1 and not names[1].startswith(("Excludes", "...")) else ""
        meaning = " ".join(((head[30:] if has_text else "") + rest).split())
        found.append(Entry(names[0], short.strip(), value.removeprefix("INT:").replace("INT", "N"), meaning))
    return found


def read_help(program: Path) -> Help:
    def ask(*command: str) -> str:
        return subprocess.check_output([program, *command, "--help"], text=True)

    top = ask()
    paragraphs = [" ".join(part.split()) for part in top.strip().split("\n\n")]
    commands = entries(top.partition("SUBCOMMANDS:")[2])
    texts = {"": top} | {command.name: ask(command.name) for command in commands}
    flags = {name: [entry for entry in entries(text) if entry.name.startswith("--")] for name, text in texts.items()}
    arguments = {
        name: entries(text.partition("POSITIONALS:")[2].partition("OPTIONS:")[0]) for name, text in texts.items()
    }
    return Help(paragraphs[0], paragraphs[-1], commands, flags, arguments)


def manual_page(help: Help, version: str) -> str:
    def escaped(text: str) -> str:
        return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")

    def listed(flags: list[Entry]) -> str:
        return "".join(
            f".TP\n\\fB{escaped(f'{flag.short} {flag.name}'.strip())}\\fR {escaped(flag.value)}\n{escaped(flag.text)}\n"
            for flag in flags
        )

    page = f'.TH RIGKILN 1 "" "Rigkiln {version}"\n'
    page += ".SH NAME\nrigkiln \\- inspect rigs and bake vertex animation textures\n"
    page += f".SH SYNOPSIS\n.B rigkiln\n[COMMAND] [SOURCE] [OPTIONS]\n.SH DESCRIPTION\n{escaped(help.summary)}\n"
    for command in (Entry("", "", "", "The editor"), *help.commands):
        usage = " ".join(["rigkiln", command.name, *(entry.name for entry in help.arguments[command.name])])
        page += f".SS {' '.join(usage.split())}\n{escaped(command.text)}\n"
        page += listed(help.arguments[command.name] + help.flags[command.name])
    return page + f".SH EXIT STATUS\n{escaped(help.closing)}\n"


def words(listed: list[Entry]) -> str:
    return " ".join(entry.name for entry in listed)


def value_cases(help: Help, action: str) -> str:
    """The arms of a shell's `case` on COMMAND:FLAG. The editor's come last, and match any first word."""
    return "".join(
        f"    {name or '*'}:{flag.name}) {action.format(' '.join(flag.choices))} ;;\n"
        for name in reversed(help.flags)
        for flag in help.flags[name]
        if flag.choices
    )


def bash_completion(help: Help) -> str:
    by_flag = value_cases(help, 'words="{}"')
    by_command = "".join(
        f'        {name or "*"}) words="{words(help.flags[name])}" ;;\n' for name in reversed(help.flags)
    )
    return f"""_rigkiln() {{
    local words=
    ((COMP_CWORD == 1)) && words="{words(help.commands)}"
    if [[ $2 == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{by_command}        esac
    fi
    case ${{COMP_WORDS[1]}}:$3 in
{by_flag}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _rigkiln rigkiln
"""


def zsh_completion(help: Help) -> str:
    by_command = "".join(f"{name or '*'}) compadd -- {words(help.flags[name])} ;;\n" for name in reversed(help.flags))
    return f"""#compdef rigkiln
((CURRENT == 2)) && compadd -- {words(help.commands)}
case $words[2]:$words[CURRENT-1] in
{value_cases(help, "compadd -- {}; return")}esac
[[ $PREFIX == -* ]] || {{ _files; return; }}
case $words[2] in
{by_command}esac
"""
