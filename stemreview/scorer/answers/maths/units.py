"""Reads units of measurement, and converts between them with pint."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from stemreview.scorer.patterns import pattern, rewriter
from stemreview.scorer.waiting import before_waiting

Unit = tuple[tuple[str, int], ...]
"""Pint's names with their powers, sorted."""

PERCENT: Unit = (("percent", 1),)
DEGREE: Unit = (("degree", 1),)
RADIAN: Unit = (("radian", 1),)

# Pint takes half a second to load and reads almost any short word as a unit, so these tables say what is
# one. Each line has pint's name, then other spellings.
_METRIC = """
meter m metre 米 公尺; gram g gm gramme 克; second s sec 秒 秒钟; liter L l litre 升; mole mol 摩尔; molar M;
newton N 牛 牛顿; joule J 焦 焦耳; watt W 瓦 瓦特; volt V 伏 伏特; ampere A amp 安 安培; coulomb C 库仑;
farad F; henry H henries; tesla T; ohm Ω 欧 欧姆; hertz Hz 赫兹; pascal Pa 帕 帕斯卡; kelvin K °K; weber Wb;
electron_volt eV electronvolt; calorie cal 卡 卡路里; watt_hour Wh; bar; byte; bit; gray Gy; sievert Sv;
becquerel Bq; dalton Da; siemens
"""
_OTHER = """
percent % pct; permille ‰; degree ° deg 度; radian rad 弧度;
degree_Celsius °C degC celsius centigrade 摄氏度;
degree_Fahrenheit °F degF fahrenheit 华氏度; degree_Rankine °R;
minute min 分钟 分; hour h hr 小时 时;
day 天; week 周 星期; month 个月; year yr 年; ten_years decade; century centuries;
inch in inches 英寸; foot ft feet 英尺;
yard yd 码; mile mi 英里; kilometer 公里;
micrometer micron um; angstrom Å; light_year ly lightyear 光年;
astronomical_unit AU; parsec; acre; hectare ha 公顷; gallon gal; quart qt; pint; cup; milliliter cc;
pound lb lbm 磅; force_pound lbf; ounce oz; metric_ton tonne 吨; ton; kilogram 公斤 Kg; microgram mcg ug;
atomic_mass_constant amu; atmosphere atm; torr; mmHg; psi; dyne dyn; erg; Btu BTU; horsepower hp; gauss;
sound_level dB decibel; rpm; ppm; knot; kilobyte kB KB; megabyte MB; gigabyte GB; terabyte TB; kilojoule KJ;
megabit Mb; gigabit Gb;
dollar $ USD 美元; cent ¢; euro € EUR 欧元; sterling £ GBP 英镑; yuan ¥ RMB CNY 元 块; jiao 角 毛;
yen JPY 日元; rupee ₹ Rs INR
"""
_PREFIXES = (
    "giga G; mega M 兆; kilo k 千; hecto h; deci d 分; centi c 厘; milli m 毫; micro μ 微; nano n 纳; pico p"
)
SUBDIVISIONS = {
    ("foot", "inch"): 12,
    ("hour", "minute"): 60,
    ("minute", "second"): 60,
    ("pound", "ounce"): 16,
}
"""Units that are written together, as in 5 ft 11 in."""

_OTHER_MEANINGS = {
    "degree": ("degree_Celsius", "degree_Fahrenheit"),
    "coulomb": ("degree_Celsius",),
    "farad": ("degree_Fahrenheit",),
    "pound": ("force_pound", "sterling"),
    "ton": ("metric_ton",),
    "yuan": ("yen",),
}
_DEFINITIONS = [
    *(f"{money} = [{money}]" for money in ("dollar", "euro", "sterling", "yuan", "yen", "rupee")),
    "sound_level = [sound_level]",
    "cent = dollar / 100",
    "jiao = yuan / 10",
    "ten_years = 10 * year",
]
_respell = rewriter([
    (r"\\mu\s*", "μ"),
    (r"\s*\\Omega", "Ω"),
    (r"per ?cent\b", "%"),
    (r"(?:°|degrees?|deg)\s*(celsius|centigrade|fahrenheit|kelvin)", r"\1"),
    (r"(?:°|degrees?|deg)\s*([CFKR])\b", r"°\1"),
    (r"\bmph\b", "mi/h"),
    (r"\b(?:kph|kmph)\b", "km/h"),
    (r"\bper\b|每", "/"),
    (r"(?:\b(?:square|sq\.?) |平方)(\w+)|(\w+) squared", r"\1\2^2"),
    (r"(?:\b(?:cubic|cu\.?) |立方)(\w+)|(\w+) cubed", r"\1\2^3"),
    (r"\blight[ -]year", "lightyear"),
    (r"\b([cdk]?m)([23])\b", r"\1^\2"),
    (r"(?<=[a-z])(-[1-4])\b", r"^\1"),
    (r"\\cdot|\\times|[{}\\*·.]|(?<=[a-z])-(?=[a-z°])|(?<=\d)-", " "),
], re.IGNORECASE)  # fmt: skip
_FACTOR = pattern(r"\s*(/?)\s*\(?\s*([^\s\d/^()-]+)\s*\)?(?:\s*\^\s*\(?(-?\s*[1-9])\s*\)?)?\s*\)?")
_LONGEST = 60


def _lines(table: str) -> list[list[str]]:
    return [line.split() for line in table.split(";")]


def _is_word(spelling: str) -> bool:
    return len(spelling) > 2 and spelling.isascii() and spelling.islower()


@cache
def _names() -> dict[str, str]:
    names: dict[str, str] = {}
    for name, *spellings in _lines(_METRIC):
        for prefix, *signs in _lines(_PREFIXES):
            names |= {prefix + word: prefix + name for word in (name, *spellings) if _is_word(word)}
            names |= {sign + spelling: prefix + name for sign in signs for spelling in spellings}
    for name, *spellings in _lines(_METRIC) + _lines(_OTHER):
        names |= dict.fromkeys((name, *spellings), name)
    # These read as words or as products of variables far more often than as units.
    for spelling in ("camp", "damp", "dl", "ds", "dg", "hm", "hg", "hl", "hs", "cs", "Ms"):
        names.pop(spelling, None)
    return names


def _name(spelling: str) -> str | None:
    names, word = _names(), spelling.lower()
    if spelling in names or len(word) < 3:
        return names.get(spelling) or (names.get(word) if word in ("km", "cm", "kg", "ml") else None)
    return names.get(word) or (names.get(word.removesuffix("s")) if word != "has" else None)


@lru_cache(maxsize=1024)
def read(text: str) -> Unit | None:
    """The unit that the whole text names. Everything after a slash divides, as in J/kg K."""
    if len(text) > _LONGEST:
        return None
    text = _respell(text)
    powers: Counter[str] = Counter()
    position, sign = 0, 1
    while position < len(text.rstrip()):
        factor = _FACTOR.match(text, position)
        if not factor or not (name := _name(factor[2])):
            return None
        sign = -1 if factor[1] else sign
        powers[name] += sign * int((factor[3] or "1").replace(" ", ""))
        position = factor.end()
    return tuple(sorted(powers.items())) or None


@lru_cache(maxsize=1024)
def conversions(source: Unit, target: Unit) -> list[tuple[Fraction, Fraction]]:
    """Each factor and offset that may turn a value in `source` into one in `target`."""
    found = (_conversion(old, new) for old in _readings(source) for new in _readings(target))
    return [conversion for conversion in found if conversion]


def _readings(unit: Unit) -> list[Unit]:
    if len(unit) > 1:
        # Within a compound unit, a degree is a difference of temperature.
        return [tuple((re.sub("^degree_(?=[CF])", "delta_degree_", name), power) for name, power in unit)]
    name, power = unit[0]
    return [unit, *(((other, power),) for other in _OTHER_MEANINGS.get(name, ()))]


def _conversion(source: Unit, target: Unit) -> tuple[Fraction, Fraction] | None:
    before_waiting()
    import pint

    # To pint, both an angle and a percentage are plain numbers.
    if PERCENT in (source, target) and {source, target} & {DEGREE, RADIAN}:
        return None
    registry = _registry()
    old, new = (registry.UnitsContainer(dict(unit)) for unit in (source, target))
    try:
        zero, one = (Fraction(registry.convert(Fraction(value), old, new)) for value in (0, 1))
    except (pint.PintError, ArithmeticError, TypeError, ValueError):
        return None
    return one - zero, zero


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction, on_redefinition="ignore")
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
