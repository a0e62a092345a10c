"""Finds the style that an HTML page's own style sheets give to each of its elements."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

# A rule for these media holds on a wide screen.
_WIDE_SCREEN = re.compile(r"(?:only )?(?:screen|all|)(?:(?: ?and ?)?\(min-width ?:[^)]*\))?")
_MAX_DEPTH = 200  # Browsers, too, stop nesting at some depth.


class StyleSheets:
    """Matches the rules against each element as it opens. It holds none of the text."""

    def __init__(self, sheets: Iterable[tuple[str, str]], wanted: re.Pattern[str]) -> None:
        """Each sheet is its media and its text. Only the rules in which `wanted` is found count."""
        self._matcher, self._wanted = cssselect2.Matcher(), wanted
        # Each open element, with the child of it that opened last.
        self._open: list[list[Any]] = [[None, None]]
        for media, text in sheets:
            if _holds(media):
                self._add_rules(text)

    def start(self, tag: str, attributes: Mapping[str, str]) -> Iterator[str]:
        """Return the declarations that apply to the element, with the weakest first."""
        parent, previous = self._open[min(len(self._open), _MAX_DEPTH) - 1]
        element = Element(tag, dict(attributes))
        if parent:
            parent.etree_children.append(element)
        index = previous.index + 1 if previous else 0
        wrapper = cssselect2.ElementWrapper(element, parent, index, previous, True)
        self._open[-1][1] = wrapper
        self._open.append([wrapper, None])
        return (block for _, _, pseudo, block in self._matcher.match(wrapper) if not pseudo)

    def end(self) -> None:
        self._open.pop()

    def _add_rules(self, source: Any) -> None:
        for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
            if rule.type == "error" or not rule.content:
                continue
            prelude = tinycss2.serialize(rule.prelude)
            if rule.type == "at-rule":
                if rule.lower_at_keyword in ("layer", "supports") or (
                    rule.lower_at_keyword == "media" and _holds(prelude)
                ):
                    self._add_rules(rule.content)
                continue
            block = tinycss2.serialize(
                token for token in rule.content if token.type not in ("{} block", "comment")
            )
            # Later siblings and children are not known yet. `~` would take quadratic time.
            if self._wanted.search(block) and not re.search(
                r"~(?!=)|:(?:has|empty|only-|(?:nth-)?last-|nth-of)", prelude
            ):
                with suppress(cssselect2.SelectorError):  # A browser passes over such a rule too.
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, block)


def _holds(media: str) -> bool:
    return any(
        _WIDE_SCREEN.fullmatch(" ".join(query.split())) for query in media.lower().split(",")
    )
