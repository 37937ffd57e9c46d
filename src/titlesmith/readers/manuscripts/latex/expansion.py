"""A project as one list of tokens, with its files put in place and its macros expanded. Nothing is run."""

import posixpath
import re
from collections import Counter

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import limits
from titlesmith.readers.manuscripts.latex.macros import BUILT_IN, DEFINERS, DROPPED, Macro, read_definition
from titlesmith.readers.manuscripts.latex.project import OutsideProject, Project
from titlesmith.readers.manuscripts.latex.tokens import COMMANDS, Stream, tokenize

_FIXED = frozenset(f"\\{name}" for name in COMMANDS["fixed"].split())
_SKIPPED = frozenset(COMMANDS["skipped"].split())
_INPUTS = frozenset({"\\input", "\\include", "\\subfile", "\\import", "\\subimport"})
_NOT_TEXT = (".bbl", ".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".aux", "glyphtounicode", "epsf")
_ACRONYM_DEFINERS = frozenset({"\\newacronym", "\\acrodef", "\\acro", "\\newacro"})
_ACRONYM = re.compile(r"\\(?:[gG]ls(?:pl)?|[aA]c[slf]?p?|acr(?:short|long|full)(?:pl)?)")
_IN_MATHS = frozenset({"\\text", "\\mbox", "\\textrm", "\\rm", "\\\\", "\\quad", "\\qquad"})
_NOT_CONDITIONALS = frozenset({"\\iff", "\\ifthenelse", "\\iftoggle"})


class _Meant(str):
    """A command that `\\let` has copied. It keeps LaTeX's meaning, whatever its name is redefined to."""


class Expansion:
    """`tokens` is the expanded document. `missing` and `outside` name the inputs that were not read."""

    def __init__(self, project: Project, main: str) -> None:
        self.tokens: list[str] = []
        self.missing: list[str] = []
        self.outside: list[str] = []
        self._project, self._main = project, main
        self._stream = Stream()
        self._macros = dict(BUILT_IN)
        self._flags = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": False}
        self._acronyms: dict[str, tuple[list[str], list[str]]] = {}
        self._packages: set[str] = set()
        self._open_files: list[tuple[str, int]] = []  # each with the stream's height below its tokens
        self._calls: Counter[str] = Counter()
        self._produced = self._inputs = self._characters = self._skipping = 0
        self._open(main, project.read(main) or "")
        self._run()

    def _run(self) -> None:
        stack = self._stream.stack
        while stack:
            token = stack.pop()
            if token in {"$", "$$", "\\(", "\\)", "\\[", "\\]", "\\par"}:
                inside = self._flags["\\ifmmode"]
                self._flags["\\ifmmode"] = not inside if token[0] == "$" else token in {"\\(", "\\["}
            if (token[0] != "\\" or not self._obey(token)) and not self._skipping:
                self.tokens.append(token)

    def _obey(self, command: str) -> bool:
        """Do what a command says, or return False if it belongs to the text."""
        macro = (BUILT_IN if isinstance(command, _Meant) else self._macros).get(command)
        if command in DEFINERS or command == "\\let":
            self._define(command, self._stream)
        elif macro and not (self._flags["\\ifmmode"] and command in _IN_MATHS):
            self._call(command, macro.expand(self._stream))
        elif command in {"\\begin", "\\end"}:
            self._environment(command)
        elif command in _INPUTS:
            self._input(command)
        elif command == "\\usepackage":
            self._stream.option()
            for package in self._stream.name().split(","):
                self._use_package(package.strip())
        elif command in {"\\newenvironment", "\\renewenvironment"}:
            Macro("smoomm", []).expand(self._stream)
        elif command == "\\endinput":
            self._close_finished_files()
            del self._stream.stack[self._open_files[-1][1] if self._open_files else 0 :]
        else:
            return self._conditional(command) or self._acronym(command)
        return True

    def _call(self, command: str, tokens: list[str]) -> None:
        self._calls[command] += 1
        self._produced += len(tokens) + sum(map(len, tokens)) // 10
        if self._produced > limits.MAX_MACRO_TOKENS + self._characters:
            raise TitlesmithError(
                f"The macro {self._calls.most_common(1)[0][0]} calls itself, or expands without end. "
                "Simplify its definition, or give the PDF."
            )
        self._close_finished_files()
        self._stream.push(tokens)

    def _define(self, definer: str, stream: Stream, *, in_package: bool = False) -> None:
        if definer == "\\let":
            name = stream.name()
            stream.take("=")
            original = stream.next()
            macro = self._macros.get(original) or Macro("", [_Meant(original)] if original else [])
        else:
            name, macro = read_definition(definer, stream)
        known = name in self._macros and name not in DROPPED
        if name in _FIXED or (in_package and name in BUILT_IN) or (definer == "\\providecommand" and known):
            return
        if not name.startswith("\\if"):
            self._macros[name] = macro

    def _environment(self, command: str) -> None:
        name = self._stream.name().rstrip("*")
        if name in _SKIPPED:
            self._skipping = max(self._skipping + (1 if command == "\\begin" else -1), 0)
        elif not self._skipping:
            self.tokens += [command, "{", name or " ", "}"]

    def _conditional(self, command: str) -> bool:
        if command == "\\newif":
            flag = self._stream.next()
            self._flags[flag] = False
        elif (switch := re.fullmatch(r"\\(\w+?)(true|false)", command)) and f"\\if{switch[1]}" in self._flags:
            self._flags[f"\\if{switch[1]}"] = switch[2] == "true"
        elif self._is_conditional(command):
            if not self._holds(command):
                self._skip_branch("\\else", "\\fi")
        elif command == "\\else":
            self._skip_branch("\\fi")
        else:
            return command == "\\fi"
        return True

    def _is_conditional(self, command: str) -> bool:
        if not command.startswith("\\if") or command in _NOT_CONDITIONALS:
            return False
        return command in self._flags or self._stream.stack[-1:] != ["{"]

    def _holds(self, conditional: str) -> bool:
        """A test that only TeX could decide is taken to hold."""
        if conditional == "\\ifdefined":
            return self._stream.next() in self._macros
        if conditional in {"\\if", "\\ifx"}:
            first, second = (self._stream.name() for _ in range(2))
            meanings = [self._macros[name].body if name in self._macros else [name] for name in (first, second)]
            return meanings[0] == meanings[1] or all(meaning and meaning[0][:1] == "\\" for meaning in meanings)
        return self._flags.get(conditional, True)

    def _skip_branch(self, *closers: str) -> None:
        depth = 0
        while token := self._stream.next():
            if not depth and token in closers:
                return
            if token == "\\newif":
                self._stream.next()
            depth += self._is_conditional(token) - (token == "\\fi")

    def _acronym(self, command: str) -> bool:
        stream = self._stream
        if command in _ACRONYM_DEFINERS:
            stream.option()
            key = stream.name()
            short = stream.argument() if command == "\\newacronym" else stream.option() or [key or " "]
            self._acronyms[key] = short, stream.argument()
        elif _ACRONYM.fullmatch(command) and stream.peek() == "{":
            key = stream.name()
            short, long = self._acronyms.get(key, ([key or " "], []))
            plural = ["s"] if command.endswith(("p", "pl")) else []
            if command.startswith(("\\acl", "\\acrlong")) and long:
                self._call(command, long + plural)
            elif long and not self._calls[key] and not command.startswith(("\\acs", "\\acrshort")):
                self._calls[key] += 1
                self._call(command, [*long, *plural, " ", "(", *short, *plural, ")"])
            else:
                self._call(command, short + plural)
        else:
            return False
        return True

    def _input(self, command: str) -> None:
        self._close_finished_files()
        name = self._file_name()
        if command.endswith("import"):
            name = posixpath.join(name, self._file_name())
        if self._skipping or name.endswith(_NOT_TEXT):
            return
        # TeX looks beside the main file. The import packages, and some authors, expect beside the current one.
        folders = [posixpath.dirname(self._main), "", *(posixpath.dirname(file) for file, _ in self._open_files[-1:])]
        for path in [posixpath.join(folder, name + ending) for folder in folders for ending in (".tex", "")]:
            try:
                source = self._project.read(path)
            except OutsideProject:
                self.outside.append(name)
                return
            if source is not None:
                self._open(posixpath.normpath(path), source)
                return
        self.missing.append(name)

    def _file_name(self) -> str:
        self._inputs += 1
        if self._inputs > limits.MAX_INPUTS:
            raise TitlesmithError(f"It has more than {limits.MAX_INPUTS:,} \\input commands. Give the PDF instead.")
        tokens = self._stream.argument() if self._stream.peek() == "{" else self._stream.next().split()[:1]
        expanded = (part for token in tokens for part in getattr(self._macros.get(token), "body", [token]))
        return "".join(expanded).strip(' "')

    def _open(self, path: str, source: str) -> None:
        chain = [file for file, _ in self._open_files]
        if path in chain:
            raise TitlesmithError(
                f"Its files input one another without end ({' → '.join([*chain, path])}). Remove one."
            )
        if len(chain) > limits.MAX_INPUT_DEPTH:
            raise TitlesmithError(f"\\input is nested more than {limits.MAX_INPUT_DEPTH} files deep. Give the PDF.")
        if chain and re.search(r"\\documentclass[^{]{0,200}\{(?:subfiles|standalone)\}", source):
            source = source.partition("\\begin{document}")[2].partition("\\end{document}")[0]
        self._open_files.append((path, len(self._stream.stack)))
        # The spaces keep a file open while its last command is obeyed.
        self._stream.push([*self._tokenize(source), " ", " "])

    def _tokenize(self, source: str) -> list[str]:
        self._characters += len(source)
        limits.check_size("The LaTeX source", self._characters, limits.MAX_TEXT_BYTES)
        return tokenize(source)

    def _close_finished_files(self) -> None:
        while self._open_files and self._open_files[-1][1] >= len(self._stream.stack):
            self._open_files.pop()

    def _use_package(self, name: str) -> None:
        """Take the definitions from a package in the project, where many authors keep their macros."""
        if name in self._packages:
            return
        self._packages.add(name)
        try:
            source = self._project.read(posixpath.join(posixpath.dirname(self._main), f"{name}.sty"))
        except OutsideProject:
            return
        stream = Stream(self._tokenize(source or ""))
        while token := stream.next():
            if token in DEFINERS:
                self._define(token, stream, in_package=True)
