"""A count in letters, Roman numerals or words. The formats have Word's names."""

_LARGEST = 3999  # beyond it, and in a format that is not known here, a count is shown in digits
_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4,
    "i": 1,
}  # fmt: skip
_UNITS = [
    "", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINAL_ENDINGS = {
    "one": "first", "two": "second", "three": "third", "ve": "fth", "eight": "eighth", "nine": "ninth", "y": "ieth",
}  # fmt: skip


def numeral(count: int, form: str) -> str:
    match form if 0 <= count <= _LARGEST else "decimal":
        case "none" | "bullet":
            return ""
        case "decimalZero":
            return f"{count:02}"
        case "lowerLetter" | "upperLetter" if count:
            rounds, place = divmod(count - 1, 26)
            return chr(ord("a" if form == "lowerLetter" else "A") + place) * (rounds + 1)  # z, aa, bb
        case "lowerRoman" | "upperRoman" if count:
            return _roman(count) if form == "lowerRoman" else _roman(count).upper()
        case "ordinal":
            return f"{count}{'th' if 10 < count % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
        case "cardinalText" | "ordinalText" if 0 < count < 100:
            words = _UNITS[count] if count < 20 else f"{_TENS[count // 10]}-{_UNITS[count % 10]}".rstrip("-")
            return (words if form == "cardinalText" else _ordinal(words)).capitalize()
    return str(count)


def _roman(count: int) -> str:
    letters = ""
    for letter, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        letters += letter * times
    return letters


def _ordinal(words: str) -> str:
    ending = next((ending for ending in _ORDINAL_ENDINGS if words.endswith(ending)), "")
    return words.removesuffix(ending) + _ORDINAL_ENDINGS.get(ending, "th")
