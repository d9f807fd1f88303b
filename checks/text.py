"""Users' text, made safe to show."""


def visible(text: str, limit: int = 400) -> str:
    """The text, cut to the limit, with control characters other than newline spelt out."""
    cut = text if len(text) <= limit else text[:limit] + "..."
    if cut.isprintable():
        return cut
    return "".join(c if c.isprintable() or c in "\n\xa0\u3000" else repr(c)[1:-1] for c in cut)


def counted(count: float, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
