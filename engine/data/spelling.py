"""How people write numbers, dates and missing values in a cell."""

import re
import unicodedata
from datetime import UTC, datetime
from math import nan

from engine.data.table import EPOCH

MISSING = frozenset(
    (
        *("?", "？", "NA", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT"),
        *("NULL", "null", "Null", "\\N", "#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"),
        *("#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!"),
    )
)
# These can be categories, so they mean "missing" only among numbers or dates. Compare in lower case.
MISSING_AMONG_VALUES = frozenset(
    (
        *("none", "nil", "na", "nan", "n/a", "nd", "n.d.", "missing", "unknown", "(blank)", "*", "/", "_"),
        *(
            "-",
            "--",
            "---",
            "–",
            "—",
            "——",
            ".",
            "..",
            "...",
            "…",
            "无",
            "空",
            "未知",
            "缺失",
            "暂无",
            "缺考",
        ),
    )
)
TOTAL = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|average|mean|summe|[合总小] *计|平均[值分]?)"
    r"(?: ?[(（].*[)）])?[:：]?",
    re.I,
)
DATE_NAME = re.compile(r"(?i:(?<![a-z])(?:date|day|born|birthday|dob|datum)(?![a-z]))|[a-z]Date|日期|生日")
MOST_EXACT_DIGITS = 15
# Spreadsheets number the days. These are the numbers from 1927 to 2173, and that of 1 January 1970.
DAY_NUMBERS = (10_000, 100_000)
EPOCH_DAY_NUMBER = 25_569

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?|[+-]?(?:[iI]nf(?:inity)?|INF)", re.ASCII)
_CURRENCY = r"US\$|R\$|[$€£¥₹]|USD|EUR|GBP|CNY|RMB|CHF"
_UNIT = (
    r"%|kg|mg|g|lbs?|km|cm|mm|m|ml|mL|min|ms|°[CF]?|K|元|[万亿][元人]?|岁|分|人|个|次|天|米|厘米|公斤|千克"
)
_MULTIPLIERS = {"万": 1e4, "亿": 1e8}
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[+-])?(?:(?P<before>{_CURRENCY}) ?)?(?P<inner>-)?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][+-]?\d{{1,3}})?)"
    rf"(?: ?(?P<after>{_CURRENCY}|{_UNIT}))?(?(open)\)|(?P<trailing>-)?)",
    re.ASCII,
)
_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})"
        rf"(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in ((".", ","), (",", r"\."))
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_SIGNS = str.maketrans("−–’", "--'")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[+-]|[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")  # a lone sign, or a number


def with_guard(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def without_guard(text: str) -> str:
    return text[1:] if text == with_guard(text[1:]) != text[1:] else text


def is_missing_among_values(text: str) -> bool:
    return text in MISSING or text.lower() in MISSING_AMONG_VALUES


def read_number(text: str) -> tuple[float, float, str]:
    """The value under a decimal point, that under a decimal comma, and the unit. NaN where none fits."""
    if _PLAIN.fullmatch(text) and text[-4:-3] != ".":  # 1.234 has a second reading
        value = float(text)
        return value, nan if "." in text else value, ""
    parts = _DRESSED.fullmatch(
        text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_SIGNS)
    )
    if not parts:
        return float(text) if _PLAIN.fullmatch(text) else nan, nan, ""
    digits, unit = parts["digits"], parts["before"] or parts["after"] or ""
    sign = -1 if parts["open"] or "-" in (parts["sign"], parts["inner"], parts["trailing"]) else 1
    point, comma = (
        sign * float(digits.translate(_TO_PLAIN[mark])) if _GROUPED[mark].fullmatch(digits) else nan
        for mark in ".,"
    )
    if scale := _MULTIPLIERS.get(unit[:1]):
        return round(point * scale, 6), round(comma * scale, 6), unit[1:]
    return (point / 100, comma / 100, unit) if unit == "%" else (point, comma, unit)


def is_code(text: str) -> bool:
    """Digits that a number would spoil: those with a leading zero, or too many to hold exactly."""
    return text.isdigit() and (len(text) > MOST_EXACT_DIGITS or (text[0] == "0" and len(text) > 1))


_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = {name[:length]: at + 1 for at, name in enumerate(_MONTH_NAMES) for length in (3, 4, 9)}
_CLOCK = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?"
)
_DATES = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}(?:(?:,? +|t){_CLOCK})?")
    for date in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<next>\d\d?)(?P=mark)(?P<year>\d{4})",
        r"(?P<first>\d\d?)/(?P<next>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)(?P<mark>[-.])(?P<next>\d\d)(?P=mark)(?P<year>\d\d)",
        r"(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号]?)?",
        r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?P<month>[a-z]{3,9})\.?,?[- /]?(?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]{3,9})\.?[- ](?:(?P<day>\d\d?)(?:st|nd|rd|th)?,?[- ])?(?P<year>\d{4})",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
    )
]
CLOCK_TIME = re.compile(r"(?:[01]?\d|2[0-4])(?::\d\d(?::\d\d)?|\.\d\d\.\d\d)(?: ?[AaPp][Mm])?")
_CHINESE_CLOCK = re.compile(r" ?([上下]午)? ?(\d\d?)[:时点](\d\d?)(?:[:分](\d\d?)秒?|分)?$")
SHORT_YEAR = re.compile(r"\d\d?[-/. ]\w+[-/. ]\d\d(?: |$)")
ZONED = re.compile(r":\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d$")


def read_date(text: str) -> tuple[float, float]:
    """Seconds since 1970 when read day first, and when read month first. NaN where none fits."""
    if len(text) > 40:
        return nan, nan
    if text[4:5] == text[7:8] == "-":
        try:
            moment = datetime.fromisoformat(text)
            utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            pass
        else:
            seconds = (utc - EPOCH).total_seconds()
            return seconds, seconds
    lowered = text.lower() if text.isascii() else _CHINESE_CLOCK.sub(_western_clock, text.lower())
    for pattern in _DATES:
        if match := pattern.fullmatch(lowered):
            parts = match.groupdict("")
            if "first" in parts:
                first, second = parts["first"], parts["next"]
                return _seconds(parts, second, first), _seconds(parts, first, second)
            seconds = _seconds(parts, parts["month"], parts.get("day") or "1")
            return seconds, seconds
    return nan, nan


def _western_clock(match: re.Match[str]) -> str:
    half, hour, minute, second = match.groups("")
    return f" {hour}:{minute:0>2}:{second:0>2}" + {"上午": "am", "下午": "pm", "": ""}[half]


def _seconds(parts: dict[str, str], month: str, day: str) -> float:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    clock = hour, int(parts["minute"] or 0), int(parts["second"] or 0)
    try:
        moment = datetime(year, _MONTHS.get(month) or int(month), int(day), *clock)
    except ValueError:
        return nan
    return (moment - EPOCH).total_seconds() + float("0." + parts["fraction"][1:])


def is_value(text: str) -> bool:
    """Whether it can be read as a number or a date."""
    point, comma, _unit = read_number(text)
    return point == point or comma == comma or any(each == each for each in read_date(text))
