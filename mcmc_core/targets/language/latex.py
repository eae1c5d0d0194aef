"""Typesetting a syntax tree, so that people can see how their formula was read."""

from mcmc_core.targets.language.parser import Node

_BINDING = ["either", "both", "comparison", "sum", "negative", "product", "power"]  # loosest first
_SYMBOLS = {"pi": r"\pi ", "theta": r"\theta ", "<=": r"\le ", ">=": r"\ge ", "<": r"\lt ", ">": r"\gt "}
_SYMBOLS |= {"and": r"\text{ and }", "or": r"\text{ or }"}
_FUNCTIONS = {name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")}
_FUNCTIONS |= {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "min": r"\min", "max": r"\max"}
_FUNCTIONS |= {"log2": r"\log_2", "log10": r"\log_{10}", "gamma": r"\Gamma", "lgamma": r"\log\Gamma"}
_ENCLOSURES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}


def typeset(tree: Node) -> str:
    """LaTeX for a whole formula. A bare condition, such as ``x > 4``, is shown as its indicator."""
    return _inside(tree, "comparison")


def latex(node: Node) -> str:
    """LaTeX for ``node``. Only digits and known names reach it, never the typed text."""
    match node.kind:
        case "number":
            digits, _, exponent = node.text.lower().partition("e")
            power = f"10^{{{int(exponent)}}}" if exponent else ""
            return power if power and digits == "1" else digits + (rf"\times {power}" if power else "")
        case "name":
            return _SYMBOLS.get(node.text, node.text)
        case "call" if node.text in _ENCLOSURES:
            return latex(node.parts[0]).join(_ENCLOSURES[node.text])
        case "call":
            name = _FUNCTIONS.get(node.text, rf"\operatorname{{{node.text}}}")
            return rf"{name}\left({', '.join(map(latex, node.parts))}\right)"
        case "negative":
            return "-" + _inside(node.parts[0], "negative")
        case "power":
            return f"{{{_inside(node.parts[0], 'power')}}}^{{{latex(node.parts[1])}}}"
        case "product":
            return _product(node)
    first, *rest = (_inside(part, node.kind) for part in node.parts)
    links = (_SYMBOLS.get(link, link) for link in node.links)
    rest = [_bracket(text) if node.kind == "sum" and text.startswith("-") else text for text in rest]
    return first + "".join(f" {link} {text}" for link, text in zip(links, rest, strict=True))


def _bracket(text: str) -> str:
    return rf"\left({text}\right)"


def _inside(node: Node, outer: str) -> str:
    """``node`` as a part of something of kind ``outer``, in brackets if it needs them."""
    text = latex(node)
    if node.kind in _BINDING[:3] and outer not in _BINDING[:2]:
        return rf"\mathbf{{1}}\left[{text}\right]"
    if node.kind == "product" and outer == "product" and node.links[-1] == "/" and text[0] != "-":
        return text
    kind = "product" if node.kind == "number" and "^" in text and outer == "power" else node.kind
    return _bracket(text) if kind in _BINDING[: _BINDING.index(outer) + 1] else text


def _product(node: Node) -> str:
    """Factors from left to right. A division puts all that came before it over the divisor."""
    first = node.parts[0]
    sign, first = ("-", first.parts[0]) if first.kind == "negative" else ("", first)
    is_numerator = node.links[0] == "/" and first.kind in ("sum", "product")
    text = latex(first) if is_numerator else _inside(first, "product")
    for link, part in zip(node.links, node.parts[1:], strict=True):
        if link == "/":
            text = rf"\frac{{{text}}}{{{latex(part)}}}"
        else:
            factor = _inside(part, "product")
            needs_dot = factor.lstrip("{").startswith((*"0123456789.", r"\frac"))
            text += (r" \cdot " if needs_dot else r"\,") + factor
    return sign + text
