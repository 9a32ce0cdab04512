"""Turns TypeScript into JavaScript. Types become blanks and nothing adds a line, so every line keeps its number."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_TYPES = {
    *("type_annotation", "type_arguments", "type_parameters", "type_predicate_annotation", "asserts_annotation"),
    *("implements_clause", "accessibility_modifier", "override_modifier"),
}
_DECLARATIONS = {
    *("interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"),
    *("method_signature", "abstract_method_signature", "index_signature"),
}
_MARKS = {
    "abstract_class_declaration": {"abstract"},
    "method_definition": {"?"},
    "non_null_expression": {"!"},
    "optional_parameter": {"?", "readonly"},
    "public_field_definition": {"?", "!", "readonly"},
    "required_parameter": {"readonly"},
    "variable_declarator": {"!"},
}
_STATEMENTS = {"expression_statement", "lexical_declaration", "variable_declaration", "return_statement"}
_PROPERTY_MARKS = {"accessibility_modifier", "override_modifier", "readonly"}
_NAMESAKES = {"enum_declaration", "internal_module", "module", "class_declaration", "function_declaration"}
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_NO_IMPORTS = "A script cannot import anything. The actions are global functions."
_PARSER = Parser(Language(tree_sitter_typescript.language_typescript()))


class BadSyntaxError(Exception):
    def __init__(self, message: str, node: Node) -> None:
        super().__init__(message)
        self.line = node.start_point[0] + 1


def javascript(source: str) -> str:
    encoded = source.encode()
    root = _PARSER.parse(encoded).root_node
    if root.has_error:
        raise _first_fault(root)
    return _Stripper(encoded).strip(root)


def _first_fault(node: Node) -> BadSyntaxError:
    while inner := next((child for child in node.children if child.has_error or child.is_missing), None):
        node = inner
    if node.is_missing:
        return BadSyntaxError(f"expected {node.type}", node)
    # What the parser gave up on can begin with whole statements that are sound.
    whole = ("statement", "declaration", "comment")
    node = next((child for child in node.children if not child.type.endswith(whole)), node)
    return BadSyntaxError(f"unexpected or unfinished {_text(node).strip().partition(chr(10))[0][:40]!r}", node)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _field(node: Node, name: str) -> Node:
    if child := node.child_by_field_name(name):
        return child
    raise BadSyntaxError(f"expected a {name}", node)


def _below(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += current.children


def _has(node: Node, *types: str) -> bool:
    return any(child.type in types for child in node.children)


def _end(node: Node) -> int:
    """A statement with no semicolon takes in the comment behind it, which would swallow what is added there."""
    while inner := next((child for child in reversed(node.children) if child.type != "comment"), None):
        node = inner
    return node.end_byte


def _unwrapped(node: Node) -> Node:
    while node.type in ("export_statement", "expression_statement") and node.named_children:
        node = node.child_by_field_name("declaration") or node.named_children[0]
    return node


class _Stripper:
    def __init__(self, source: bytes) -> None:
        self._code = bytearray(source)
        self._added = defaultdict[int, str](str)
        self._statements: list[Node] = []
        self._rules: dict[str, Callable[[Node], object]] = {
            "arrow_function": self._arrow,
            "expression_statement": self._discard,
            "throw_statement": self._throw,
            "lexical_declaration": self._declaration,
            "variable_declaration": self._declaration,
            "as_expression": self._cast,
            "satisfies_expression": self._cast,
            # After an arrow a bare object would be a block, and after `return` a line must not end.
            "type_assertion": self._wrap,
            "required_parameter": self._parameter,
            "public_field_definition": self._class_field,
            "method_definition": self._constructor,
            "enum_declaration": self._enum,
            "internal_module": self._namespace,
            "module": self._namespace,
            "export_statement": self._export,
            "import_statement": self._import,
            "import_alias": self._import,
            "import": self._import,
        }

    def strip(self, root: Node) -> str:
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node.type in _TYPES or node.type == "hash_bang_line":
                self._blank(node.start_byte, node.end_byte)
            elif node.type in _DECLARATIONS:
                self._remove(node)
            elif not self._rewrite(node):
                waiting += reversed(node.named_children)
        # A statement that ended in a type must not run on into the next line.
        for end in map(_end, self._statements):
            if self._code[end - 1] == ord(" "):
                self._added[end] += ";"
        cuts = [0, *sorted(self._added)]
        pieces = zip(cuts, [*cuts[1:], len(self._code)], strict=True)
        return "".join(self._code[start:end].decode() + self._added.pop(end, "") for start, end in pieces)

    def _rewrite(self, node: Node) -> bool:
        """Tell whether nothing is left of the node."""
        if node.type in _STATEMENTS:
            self._statements.append(node)
        for child in node.children if node.type in _MARKS else ():
            if child.type in _MARKS[node.type]:
                self._blank(child.start_byte, child.end_byte)
        rule = self._rules.get(node.type)
        return bool(rule and rule(node))

    def _blank(self, start: int, end: int, instead: str = "") -> None:
        self._code[start:end] = self._code[start:end].translate(_BLANKS)
        if instead:
            self._added[start] += instead

    def _remove(self, node: Node) -> bool:
        self._blank(node.start_byte, node.end_byte, ";")
        return True

    def _cast(self, node: Node) -> None:
        keyword = next(child for child in node.children if child.type in ("as", "satisfies"))
        self._blank(keyword.start_byte, node.end_byte)

    def _wrap(self, node: Node, function: str = "") -> None:
        self._added[node.start_byte] += f"{function}("
        self._added[_end(node)] = ")" + self._added[_end(node)]

    def _discard(self, node: Node) -> None:
        """Let the prelude see a promise that nothing awaits."""
        value = node.children[0]
        value = _field(value, "argument") if _has(value, "void") else value
        if value.type == "call_expression":
            self._wrap(value, "$dropped$")

    def _throw(self, node: Node) -> None:
        """Let the prelude note the line, which only an Error does by itself."""
        value = next(one for one in node.named_children if one.type != "comment")
        if value.type != "new_expression":
            self._wrap(value, "$thrown$")

    def _declaration(self, node: Node) -> None:
        """The engine notes no line for destructuring, and would blame the last statement for which it did."""
        is_in_a_block = node.parent and node.parent.type in ("program", "statement_block", "switch_case")
        if is_in_a_block and any(_has(one, "object_pattern", "array_pattern") for one in node.named_children):
            self._added[node.start_byte] += "$dropped$();"

    def _arrow(self, node: Node) -> None:
        """No line may end just before the parameters, or between them and the arrow."""
        if (parameters := node.child_by_field_name("parameters")) is None:
            return
        generics = node.child_by_field_name("type_parameters")
        if generics and generics.start_point[0] < parameters.start_point[0]:
            self._added[generics.start_byte] += "("
            self._blank(parameters.start_byte, parameters.start_byte + 1)
        if (returned := node.child_by_field_name("return_type")) and returned.end_point[0] > parameters.end_point[0]:
            self._blank(parameters.end_byte - 1, parameters.end_byte)
            self._added[returned.end_byte] += ")"

    def _parameter(self, node: Node) -> None:
        if _has(node, "this"):
            after = node.next_sibling
            self._blank(node.start_byte, after.end_byte if after and after.type == "," else node.end_byte)

    def _class_field(self, node: Node) -> bool:
        if _has(node, "declare", "abstract"):
            return self._remove(node)
        self._added[_end(node)] += ";"
        return False

    def _constructor(self, node: Node) -> None:
        parameters, body = _field(node, "parameters").named_children, _field(node, "body")
        names = [_text(_field(one, "pattern")) for one in parameters if _has(one, *_PROPERTY_MARKS)]
        if names:
            calls = (one for one in body.named_children if _has(_unwrapped(one), "super"))
            at = next((_end(one) for one in calls if _unwrapped(one).type == "call_expression"), body.start_byte + 1)
            self._added[at] += "".join(f";this.{name} = {name};" for name in names)

    def _open(self, node: Node) -> tuple[str, Node]:
        """Make the body of an enum or a namespace that of a function, which fills in the object."""
        name, body, statement = _text(_field(node, "name")), _field(node, "body"), node
        if not name.replace("$", "_").isidentifier():
            raise BadSyntaxError("write one namespace inside the other, in place of a dotted name", node)
        while statement.parent and statement.parent.type in ("export_statement", "expression_statement"):
            statement = statement.parent
        earlier = (_unwrapped(one) for one in (statement.parent or node).children if one.end_byte <= node.start_byte)
        merges = any(one.type in _NAMESAKES and _text(one.child_by_field_name("name")) == name for one in earlier)
        self._blank(node.start_byte, body.start_byte, f"{'' if merges else f'let {name}'};(({name}, $value) => ")
        self._added[_end(node)] = f")({name} ||= {{}}, -1);" + self._added[_end(node)]
        return name, body

    def _enum(self, node: Node) -> None:
        name, body = self._open(node)
        known = set[str]()
        for member in body.children[1:-1]:
            if member.type == ",":
                self._blank(member.start_byte, member.end_byte)
            elif member.type != "comment":
                value = member.child_by_field_name("value")
                label = _text(member.child_by_field_name("name") or member)
                if "\n" in label:
                    raise BadSyntaxError("a member's name must be on one line", member)
                key = label if label[0] in "'\"" else json.dumps(label)
                opening = f"{name}[{key}] = $value = ({'' if value else '$value + 1'}"
                self._blank(member.start_byte, value.start_byte if value else member.end_byte, opening)
                for one in _below(value) if value else ():
                    if one.type == "identifier" and _text(one) in known:
                        self._added[one.start_byte] += f"{name}."
                self._added[_end(member)] += f'); if (typeof $value !== "string") {name}[$value] = {key};'
                known.add(label.strip("'\""))

    def _namespace(self, node: Node) -> None:
        name, body = self._open(node)
        for export in (one for one in body.named_children if one.type == "export_statement"):
            if (declared := _unwrapped(export)).type in _DECLARATIONS:
                continue
            declarators = [one for one in declared.children if one.type == "variable_declarator"] or [declared]
            for part in (part for one in declarators for part in _below(_field(one, "name"))):
                if part.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
                    own = _text(part)
                    access = f"{{enumerable: true, configurable: true, get: () => {own}, set: ($) => {{ {own} = $ }}}}"
                    self._added[_end(export)] += f';Object.defineProperty({name}, "{own}", {access});'

    def _export(self, node: Node) -> bool:
        """`export {}` is how a file tells tsc that it may await at the top. Nothing reads the exports."""
        if node.child_by_field_name("source") and not _has(node, "type"):
            raise BadSyntaxError(_NO_IMPORTS, node)
        if _has(node, "default", "="):
            raise BadSyntaxError("A script has no default export. Write its steps at the top level.", node)
        if declared := node.child_by_field_name("declaration"):
            self._blank(node.start_byte, declared.start_byte)
            return False
        return self._remove(node)

    def _import(self, node: Node) -> bool:
        if not _has(node, "type"):
            raise BadSyntaxError(_NO_IMPORTS, node)
        return self._remove(node)
