"""LaTeX source as tokens, without comments or verbatim code, and a way to read a command's arguments from them."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

COMMANDS = tomllib.loads(files(__package__).joinpath("commands.toml").read_text("utf-8"))
PARAGRAPH = "\\par"

_TOKEN = re.compile(
    r"""(?P<text>[^\\{}\[\]$%#*=\s]{1,200}(?:\ [^\\{}\[\]$%#*=\s]{1,200}){0,20})
      | (?P<paragraph>(?:%[^\n]*)?\n[ \t]*\n\s*)
      | (?P<space>[^\S\n]+|\n)
      | %[^\n]*\n?[ \t]*
      | \\begin\{(?P<code>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}(?s:.*?)(?:\\end\{(?P=code)\}|\Z)
      | \\verb\*?(?P<fence>[^a-zA-Z\s])(?P<verb>.{0,200}?)(?P=fence)
      | \\url\{(?P<url>[^{}\s\#]{1,500})\}
      | (?P<link>\\href)\{[^{}\s]{1,500}\}
      | (?P<other>\\[a-zA-Z][a-zA-Z@]*|\\@[a-zA-Z@]+|\\(?s:.)|\#+\d|\$\$?|.)""",
    re.VERBOSE,
)
_MAX_OPTION_TOKENS = 200


def tokenize(source: str) -> list[str]:
    """Commands, brackets, spaces and runs of text. Only a command starts with a backslash."""
    tokens = []
    for match in _TOKEN.finditer(source):
        kind = match.lastgroup
        if kind in {"text", "other"}:
            tokens.append(match[0])
        elif kind == "space":
            tokens.append(" ")
        elif kind == "paragraph":
            tokens.append(PARAGRAPH)
        elif kind in {"verb", "url"} and (literal := match[kind].replace("\\", "")):
            tokens += ["{", literal.replace("$", "").strip("{}") or " ", "}"]
    return tokens


class Stream:
    """Tokens still to be read. Reading is forgiving, since drafts have unclosed braces."""

    def __init__(self, tokens: Iterable[str] = ()) -> None:
        self.stack = list(tokens)[::-1]

    def push(self, tokens: list[str]) -> None:
        self.stack += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space."""
        return next((token for token in reversed(self.stack) if token != " "), "")

    def take(self, token: str) -> bool:
        """Read `token` if it comes next."""
        return self.peek() == token and bool(self.next())

    def next(self) -> str:
        while self.stack:
            if (token := self.stack.pop()) != " ":
                return token
        return ""

    def argument(self) -> list[str]:
        """A group's content, or else one command or character."""
        if self.peek() in {"}", ""}:
            return []
        token = self.next()
        if token == "{":
            return self.until("}")
        if token[0] not in "\\#" and len(token) > 1:
            self.stack.append(token[1:])
            return [token[0]]
        return [token]

    def option(self) -> list[str] | None:
        """What stands in square brackets, if they come next."""
        if self.peek() != "[" or "]" not in self.stack[-_MAX_OPTION_TOKENS:]:
            return None
        self.next()
        return self.until("]")

    def name(self) -> str:
        return "".join(self.argument()).strip()

    def until(self, *closers: str) -> list[str]:
        """The tokens before the first closer that is outside braces. The closer is read too."""
        tokens, depth, stack = [], 0, self.stack
        while stack:
            token = stack.pop()
            if depth <= 0 and token in closers:
                break
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
            tokens.append(token)
        return tokens
