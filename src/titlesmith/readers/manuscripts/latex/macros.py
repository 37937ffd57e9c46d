"""Macro definitions: the author's, and the built-in ones that stand for LaTeX's own commands."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from titlesmith.readers.manuscripts.latex.tokens import COMMANDS, Stream, tokenize
from titlesmith.readers.manuscripts.limits import MAX_MACRO_TOKENS, MAX_TEXT_BYTES

# A macro that uses these is a program, and only TeX could run it.
_PROGRAMMING = re.compile(r"\\(?:csname|expandafter|futurelet|loop|catcode|setbox|ooalign|ifx|ifnum|ifcase|\w*@\w+)")


@dataclass(frozen=True)
class Macro:
    """`signature` has a letter for each argument: s a star, o optional, m mandatory."""

    signature: str
    body: list[str]
    default: list[str] = field(default_factory=list)
    eats_space: bool = False
    """TeX drops the space after any command's name. After an author's macro it is nearly always meant to stay."""

    def expand(self, stream: Stream) -> list[str]:
        if not self.signature:
            if self.eats_space and stream.stack[-1:] == [" "]:
                stream.stack.pop()
            return self.body
        arguments = [self._argument(kind, stream) for kind in self.signature]
        tokens: list[str] = []
        for token in self.body:
            if len(tokens) > MAX_MACRO_TOKENS + MAX_TEXT_BYTES:
                break  # enough for the caller to refuse
            if token.startswith("##"):
                tokens.append(token[1:])
            elif token[0] == "#" and token[1:].isdigit() and 0 < int(token[1:]) <= len(arguments):
                tokens += arguments[int(token[1:]) - 1]
            else:
                tokens.append(token)
        return tokens

    def _argument(self, kind: str, stream: Stream) -> list[str]:
        if kind == "s":
            stream.take("*")
            return []
        if kind == "o":
            option = stream.option()
            return self.default if option is None else option
        return stream.argument()


DROPPED = {
    f"\\{name}": Macro(signature.replace(" ", ""), [], eats_space=name.isalpha())
    for signature, names in COMMANDS["dropped"].items()
    for name in names.split()
}
BUILT_IN = (
    DROPPED
    | {f"\\{name}": Macro(how[0].replace(" ", ""), tokenize(how[1])) for name, how in COMMANDS["rewritten"].items()}
    | {f"\\{name}": Macro("", tokenize(symbol)) for name, symbol in COMMANDS["symbols"].items()}
)
DEFINERS = frozenset(
    {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd"}
    | {"\\def", "\\gdef", "\\edef", "\\xdef", "\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareMathOperator"}
)


def read_definition(definer: str, stream: Stream) -> tuple[str, Macro]:
    """The name and the macro that follow one of DEFINERS."""
    stream.take("*")
    name, default = stream.name(), None
    if definer.endswith("def"):
        parameters = []
        while stream.peek() not in {"{", ""}:
            parameters.append(stream.next())
        signature = "".join(
            "o" if before == "[" else "m" for before, token in pairwise(["", *parameters]) if token[0] == "#"
        )
    elif definer.endswith("DocumentCommand"):
        signature = re.sub(r"\{[^{}]*\}|[^som]", "", stream.name().replace("O", "o"))
    else:
        count, default = "".join(stream.option() or ()).strip(), stream.option()
        signature = "m" * int(count) if count in set("123456789") else ""
        signature = signature if default is None else "o" + signature[1:]
    body = stream.argument()
    if definer == "\\DeclareMathOperator":
        body = ["\\mathrm", "{", *body, "}"]
    elif any(_PROGRAMMING.fullmatch(token) for token in body):
        body = [f"#{len(signature)}"] if signature else []
    return name, Macro(signature, body, default or [])
