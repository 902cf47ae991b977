"""The expression language as a query sees it: numbers, order, dates, times and their failures."""
import datetime
import json
import math
import random
import re

import pytest

from harness import says, table
from query_differences import DIFFERENCES, FAILS

NUMBERS = r"""
[1.5 + 1, 1.5 - 2, 1.5 * 2, 7.5 % 2, -7.5 % 2, 2 ^ -1] => [2.5, -0.5, 3.0, 1.5, -1.5, 0.5]
[1 / 0.0, 0.0 / 0.0, -9223372036854775808 % -1, +1_000] => ["Infinity", "NaN", 0, 1000]
[degrees(pi()), radians(180) / pi(), haversin(pi()), log(e())] => [180.0, 1.0, 1.0, 1.0]
[round(cot(pi() / 4), 9), atan2(0, -1) / pi(), abs(-1.5), sign(0.0)] => [1.0, 1.0, 1.5, 0]
[isNaN(0.0 / 0.0), isNaN(1), isNaN(null)] => [true, false, null]
[round(-2.5), round(1.005, 2), round(-1.25, 1), round(1e300, 2)] => [-2.0, 1.01, -1.3, 1e300]
[roundEven(2.5, 0), roundEven(1.005, 2), roundEven(0.375, 2)] => [2.0, 1.0, 0.38]
all(x IN [i IN range(1, 50) | rand()] WHERE 0 <= x < 1) AND rand() <> rand() => true
randomUUID() =~ '[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}' => true
[toInteger('1e3'), toInteger('2.5e0'), toInteger('.5'), toInteger(true)] => [1000, 2, 0, 1]
[toInteger('1,000'), toInteger('1e30'), toFloat(2), toBoolean(2)] => [null, null, 2.0, true]
[toBoolean('yes'), toFloatOrNull(true), toStringList([1, [2]])] => [null, null, ["1", null]]
[1 ^ (0.0 / 0.0), (-1) ^ (1 / 0.0), 2 ^ (1 / 0.0)] => ["NaN", "NaN", "Infinity"]
toStringList([9999999.0, 1e7, 0.001, -1.5e-4]) => ["9999999.0", "1.0E7", "0.001", "-1.5E-4"]
['a' + 1e19, 'a' + localtime('10:00:00.12')] => ["a1.0E19", "a10:00:00.12"]
COLLECT { UNWIND [] AS x RETURN [stDev(x), stDevP(x)] } => [[null, null]]
COLLECT { UNWIND [1, 2, 3] AS x RETURN percentileCont(x, 0.5) } => [2]
"""

COMPARISONS = """
[{} < {a: null}, {a: 9} < {b: 0}, {b: 2, a: 1} < {a: 2, b: 1}, {} > {}] => [true, true, true, false]
[{a: 1} < {a: 'x'}, {a: null} <= {a: null}, {a: 1, b: null} < {a: 2, b: 1}] => [null, null, true]
[SPAN <= SPAN, SPAN < SPAN, SPAN <= SPAN * 2, [SPAN, 1] < [SPAN, 2]] => [true, null, null, true]
[p IN [point({x: 1, y: 2})] | [p >= p, p > p, p >= point({x: 0, y: 0})]] => [[true, null, null]]
[0.0 / 0.0 < 1, [0.0 / 0.0] < [1], {a: 0.0 / 0.0} < {a: 1}] => [false, null, null]
EXISTS { MATCH (a), (b) WHERE coalesce((a < b) <> (id(a) < id(b)), true) } => false
EXISTS { MATCH ()-[a]->(), ()-[b]->() WHERE coalesce((a >= b) <> (id(a) >= id(b)), true) } => false
COLLECT { MATCH p = ()-->() RETURN DISTINCT [p <= p, p < p] } => [[true, false]]
"""

TEXTS_AND_LISTS = r"""
['\U0001F600', '\uD83D\uDE00', '\d', {`a``b`: 1}] /* c */ => ["😀", "😀", "\\d", {"a`b": 1}]
[toUpper('ß'), btrim('xyaxbyx', 'xy'), rTrim('a\u2003'), right('a', 5)] => ["SS", "axb", "a", "a"]
[toUpper('ﬁŉᾳ'), toUpper('İẞǆ')] => ["FIʼNΑΙ", "İẞǄ"]
[toLower('İ'), toLower('Σ ΑΣ Α.Σ ΑΣΑ ΑΣ.Α')] => ["i\u0307", "σ ας α.ς ασα ασ.α"]
[split('aé', ''), replace('aé', '', '-'), 'a' || 'b'] => [["a", "é"], "-a-é-", "ab"]
[regexReplace('a', '(a)', '<$$$1>'), regexGroups('b', '(a)?(b)')] => ["<$a>", ["b", null, "b"]]
[p IN ['a.', 'a.', 'b.'] | 'ab' =~ p] => [true, true, false]
['É' =~ '(?iu)é', 'É' =~ '(?ui)é', 'É' =~ '(?u)é', 'u' =~ '(?:u)'] => [true, true, false, true]
[p IN ['a', 'b'] | ['ab' =~ p, regexExtract('ab', p)]] => [[false, "a"], [false, "b"]]
[isEmpty(''), isEmpty([0]), isEmpty({}), reverse([1, 'a'])] => [true, false, true, ["a", 1]]
[[1][null], [1][null..], [1, 2][-9..9], [x IN null | x]] => [null, null, [1, 2], null]
[1 IN null, range(5, 1, -2), {a: 1, b: 2, a: 3}] => [null, [5, 3, 1], {"a": 3, "b": 2}]
[{a: 1, b: 2} = {b: 2, a: 1}, {a: 1, b: 2} = {c: 2, a: 1}] => [true, false]
[case IN [1] | case + 1] => [2]
"""

TYPES = """
[1 :: INT, 1 IS :: FLOAT, 1 IS NOT TYPED STRING, 1 + 1 :: INT | MAP] => [true, false, true, true]
[null :: INT, null :: INT!, null :: NOTHING, null IS NOT :: INT] => [true, false, false, false]
[[1, 'a'] :: LIST<INT | STRING>, [1, 'a'] :: LIST<INT> | LIST<STRING>] => [true, false]
[[] :: LIST<NOTHING>, [null] :: INT NOT NULL LIST, [[1]] :: ANY ARRAY ARRAY] => [true, false, true]
[x IN [[1, 2.5], [1, 'a'], [null], {}] | x :: PROPERTY VALUE] => [true, false, false, false]
[OSLO :: TIMESTAMP WITH TIME ZONE, OSLO :: LOCAL DATETIME, SPAN :: DURATION] => [true, false, true]
[date IN [1, 'a', 2.5] WHERE date :: INT | FLOAT | date] => [1, 2.5]
[x IN [1, 'a'] WHERE CASE x WHEN :: MAP | INT THEN true END] => [1]
[[n IN [null] WHERE (n:A|B) IS NULL | 1], all(n IN [null] WHERE n:A|B)] => [[1], null]
[x IN [1, 'a'] WHERE x :: INT | x :: MAP | INT] => [true]
[all(x IN [1, 2.5] WHERE x :: INT | FLOAT), {a: 1 :: ANY<INT | MAP>}.a] => [true, true]
[valueType(null), valueType(1), valueType([])]
    => ["NULL", "INTEGER NOT NULL", "LIST<NOTHING> NOT NULL"]
valueType([1, null, 'a', [], [2.5, null]]) => "LIST<STRING | INTEGER | LIST<FLOAT>> NOT NULL"
valueType([[1, 'a', null], [{}, null], [1], null])
    => "LIST<LIST<MAP> | LIST<STRING | INTEGER>> NOT NULL"
COLLECT { UNWIND [1, 'a'] AS x RETURN [x :: INT, x :: STRING] } => [[true, false], [false, true]]
"""

MORE_FUNCTIONS = r"""
[trim(FROM ' a '), trim(LEADING 'x' FROM 'xax'), trim('x' FROM 'xax')] => ["a", "ax", "a"]
[trim(BOTH FROM {a: ' a'}.a), trim(FROM [' b'][0]), [both IN [[' c']] | trim(both[0])][0]]
    => ["a", "b", "c"]
[from IN [' a'] | [trim(from), trim(from, 'a'), trim(TRAILING FROM from)]] => [["a", " ", " a"]]
[normalize('e\u0301'), normalize('é', NFD), normalize('ﬁ', NFKC)] => ["é", "e\u0301", "fi"]
['é' IS NORMALIZED, 'é' IS NOT NFD NORMALIZED, 1 IS NORMALIZED] => [true, true, null]
[replace('aaa', 'a', 'b', 2), replace('ab', '', '-', 2)] => ["bba", "-a-b"]
[split('xabc;', ['ab', 'a', ';']), split('a', [null])] => [["x", "c", ""], null]
[string.indexOf('😀ab', 'b'), string.indexOf('a', 'b'), string.indexOf('', '')] => [2, -1, 0]
string.join([null, 'a', null, 'b'], '-') => "a-b"
string.regexReplace('abc', '(?<n>b)', '[$10${n}\\$]') => "a[b0b$]c"
[m IN ['UP', 'FLOOR', 'CEILING', 'HALF_EVEN'] | round(-1.005, 2, m)] => [-1.01, -1.01, -1.0, -1.0]
[round(0.29, 2, 'DOWN'), round(1.1, 2, 'UP'), round(2.5, 0, 'HALF_DOWN')] => [0.29, 1.1, 2.0]
[sinh(0), cosh(0), tanh(99), coth(0), ln(1), ceiling(0.5)] => [0.0, 1.0, 1.0, "NaN", 0.0, 1.0]
[coll.distinct([1, null, 1.0, null]), coll.sort([2, 1.0, 'a', 1])] => [[1, null], ["a", 1.0, 1, 2]]
[coll.flatten([1, [2, [3]]]), coll.flatten([[[[]]], [[3]]], 9)] => [[1, 2, [3]], [3]]
[coll.insert([1, 2], 1, null), coll.remove([1, 2, 3], 1)] => [[1, null, 2], [1, 3]]
[coll.min([2, 1]), coll.max([2, 1]), coll.max([]), coll.indexOf([null, 1], 1.0)] => [1, 2, null, 1]
[cardinality({a: 1}), cardinality([])] => [1, 0]
[l IN [[], [1, 1], [3, 0], [null]] | allReduce(s = 0, x IN l | s + 1 / x, s > 0)]
    => [true, true, false, null]
[vector.similarity.cosine([2, 0], [0, 0.5]), vector.similarity.euclidean([1, 1, 1], [0, 0, 2])]
    => [0.5, 0.25]
format(OSLO, "EEE d MMMM yy 'at' h:mm:ss.SSS a") => "Sun 25 October 20 at 1:15:07.123 AM"
[format(OSLO, 'QQQ D X xxx VV'), format(time('00:00Z'), 'k K X Z')]
    => ["Q4 299 +02 +02:00 Europe/Oslo", "24 0 Z +0000"]
[m IN [{a: 1}, {}, null] | property_exists(m, a)] => [true, false, null]
COLLECT { UNWIND [1, 3] AS x RETURN [collect_list(x), stdev_pop(x)] } => [[[1, 3], 1.0]]
"""

POINTS = """
[x IN [175, 0] | point.withinBBox(point({longitude: x, latitude: 0}),
    point('SRID=4326;POINT(170 0)'), point('SRID=4326;POINT(-170 1)'))] => [true, false]
[p IN [point({x: 1, y: 2, z: 3})] | [p.x, p.z, p.crs]] => [[1.0, 3.0, "cartesian-3d"]]
[p IN [point('SRID=4326;POINT(10 60)')] | [p.latitude, p.x, p.srid]] => [[60.0, 10.0, 4326]]
[point({x: 1, y: null}), point({x: 1, y: 2, crs: 'wgs-84'}).longitude] => [null, 1.0]
toString(point({longitude: 1, latitude: 2})) => "point({x: 1.0, y: 2.0, crs: 'wgs-84'})"
toString(point({x: 1, y: 2, z: 1e9})) => "point({x: 1.0, y: 2.0, z: 1.0E9, crs: 'cartesian-3d'})"
point.distance(point({x: 0, y: 0, z: 0}), point({x: 2, y: 3, z: 6})) => 7.0
round(point.distance(point('SRID=4326;POINT(0 0)'), point('SRID=4326;POINT(0 90)'))) => 10018759.0
point.distance(point({x: 0, y: 0}), point({longitude: 0, latitude: 0})) => null
"""

# OSLO is a quarter past one on Sunday 25 October 2020, before the clocks went back at three.
TIMES = """
[OSLO.hour, OSLO.minute, OSLO.second, OSLO.millisecond, OSLO.microsecond] => [1, 15, 7, 123, 123456]
[OSLO.nanosecond, OSLO.offsetMinutes, OSLO.offsetSeconds] => [123456789, 120, 7200]
[OSLO.epochSeconds, OSLO.epochMillis] => [1603581307, 1603581307123]
[OSLO.timezone, OSLO.offset, time('10:00-03:30').timezone] => ["Europe/Oslo", "+02:00", "-03:30"]
[date(OSLO), localtime(OSLO)] => ["2020-10-25", "01:15:07.123456789"]
[datetime(date(OSLO)), time(localtime('10:00'))] => ["2020-10-25T00:00:00Z", "10:00:00Z"]
[date('2015'), date('201507'), date('2015-W30')] => ["2015-01-01", "2015-07-01", "2015-07-20"]
datetime('2015202T10') => "2015-07-21T10:00:00Z"
date({year: 2020, week: 53, dayOfWeek: 7}) => "2021-01-03"
date({year: 2020, quarter: 4, dayOfQuarter: 92}) => "2020-12-31"
[date({year: 2020, ordinalDay: 60}), date({year: null})] => ["2020-02-29", null]
[date({date: OSLO, day: 1}), date({date: OSLO, week: 1})] => ["2020-10-01", "2020-01-05"]
date({date: date('2020-01-31'), month: 2}) => "2020-02-29"
localtime({hour: 1, minute: 2, second: 3, millisecond: 4, nanosecond: 5}) => "01:02:03.004000005"
localdatetime({date: date('1999-01-01'), time: localtime('10:00')}) => "1999-01-01T10:00:00"
datetime({year: 2020, timezone: 'Asia/Tokyo'}) => "2020-01-01T00:00:00+09:00[Asia/Tokyo]"
datetime({datetime: OSLO, timezone: '-01:00'}) => "2020-10-24T22:15:07.123456789-01:00"
time({time: time('23:00Z'), timezone: '+02:00'}) => "01:00:00+02:00"
datetime({epochSeconds: 1, nanosecond: 2}) => "1970-01-01T00:00:01.000000002Z"
datetime({epochMillis: -1, timezone: '+01:00'}) => "1970-01-01T00:59:59.999+01:00"
datetime('2020-03-29T02:30[Europe/Oslo]') => "2020-03-29T03:30:00+02:00[Europe/Oslo]"
datetime({year: 2020, ordinalDay: 89, hour: 2, timezone: 'Europe/Oslo'}).hour => 3
(datetime('2020-03-28T02:30[Europe/Oslo]') + duration('P1D')).hour => 3
datetime.truncate('day', datetime('2018-11-04T12:00[America/Sao_Paulo]')).hour => 1
datetime.fromEpoch(-1, 5) => "1969-12-31T23:59:59.000000005Z"
datetime.fromEpochMillis(-1) => "1969-12-31T23:59:59.999Z"
datetime({timezone: 'Z'}) = datetime() AND datetime().epochMillis = timestamp() => true
[datetime.realtime() >= datetime.statement(), time.statement('+05:00').offset] => [true, "+05:00"]
[u IN ['century', 'quarter'] | date.truncate(u, OSLO)] => ["2000-01-01", "2020-10-01"]
[u IN ['week', 'weekYear'] | date.truncate(u, OSLO)] => ["2020-10-19", "2019-12-30"]
[u IN ['hour', 'millisecond'] | localtime.truncate(u, OSLO)] => ["01:00:00", "01:15:07.123"]
datetime.truncate('year', OSLO, {day: 5}) => "2020-01-05T00:00:00+01:00[Europe/Oslo]"
time.truncate('millisecond', OSLO, {nanosecond: 2, timezone: 'Z'}) => "01:15:07.123000002Z"
"""

DURATIONS = """
[SPAN.years, SPAN.quarters, SPAN.months, SPAN.weeks, SPAN.days] => [1, 5, 17, 1, 10]
[SPAN.hours, SPAN.minutes, SPAN.seconds, SPAN.milliseconds] => [2, 123, 7384, 7384005]
[SPAN.microseconds, SPAN.nanoseconds] => [7384005006, 7384005006007]
[SPAN.quartersOfYear, SPAN.monthsOfQuarter, SPAN.monthsOfYear, SPAN.daysOfWeek] => [1, 2, 5, 3]
[SPAN.minutesOfHour, SPAN.secondsOfMinute, SPAN.millisecondsOfSecond] => [3, 4, 5]
[SPAN.microsecondsOfSecond, SPAN.nanosecondsOfSecond] => [5006, 5006007]
duration({nanoseconds: -9223372036854775807}).nanoseconds => -9223372036854775807
[duration({weeks: 1, days: 0.5}), duration({months: 0.5})] => ["P7DT12H", "P15DT5H14M33S"]
[SPAN - SPAN, -duration('P1MT0.5S'), duration({days: null})] => ["PT0S", "P-1MT-0.5S", null]
[duration('P1D') / 4, 1.5 * duration('PT1H'), SPAN + SPAN = SPAN * 2] => ["PT6H", "PT1H30M", true]
(duration('PT1S') * 9007199254740993).seconds => 9007199254740993
[d IN ['PT47H', 'PT-23H'] | date('2020-03-01') + duration(d)] => ["2020-03-02", "2020-03-01"]
duration('PT2H') + localtime('23:00') => "01:00:00"
localdatetime('2020-03-31T00:00') - duration('P1MT1S') => "2020-02-28T23:59:59"
[h IN [1, 2] | (OSLO + duration({hours: h})).offset] => ["+02:00", "+01:00"]
duration.between(date('2020-01-31'), localdatetime('2021-03-01T06:00')) => "P1Y1M1DT6H"
duration.between(localtime('10:00'), time('09:30+05:00')) => "PT-30M"
duration.between(time('12:00-12:00'), time('00:30+14:00')) => "PT-37H-30M"
duration.inMonths(date('2020-03-15'), date('2020-01-16')) => "P-1M"
duration.inDays(OSLO, date('2020-10-27')) => "P1D"
duration.inSeconds(OSLO, OSLO + duration('P1D')) => "PT25H"
"""

# head() hides a type from the checks that come before a query runs.
FAILURES = r"""
-'a' => a sign needs a number, not the string "a"
head([true]) * 2 => arithmetic needs numbers, not the bool true
abs(-9223372036854775808) => too large for a 64-bit int
head([1]) AND true => a condition needs a bool, not the int 1
1 IN head([2]) => IN needs a list, not the int 2
[x IN head([2]) | x] => IN needs a list, not the int 2
[1] || 'a' => || needs two strings or two lists, not the string "a"
'a'[0] => a subscript needs a list or a map, not the string "a"
{a: 1}[0] => a map's key needs a string, not the int 0
[1]['a'] => a list's index needs an int, not the string "a"
[1][0.5..] => a slice needs ints, not the float 0.5
[x IN [1] WHERE head([x])] => a condition needs a bool, not the int 1
isEmpty(1) => isEmpty needs a string, a list or a map, not the int 1
left('a', -1) => left needs an int that is not negative, not the int -1
join([[1]], '') => join needs items that can be text, not the list [1]
toInteger(1e30) => toInteger cannot convert the float 1.0e30
round(1.5, 23) => round needs from 0 to 22 places, not the int 23
regexReplace('a', 'a', '$1') => each $ has a group's digit or another $ behind it
'a' =~ '(' + 'a' => the regular expression "(a" is wrong
'a' =~ reduce(p = '', i IN range(1, 256) | p + '()') => more than 255 groups
head([[range(1, 99)]]).x => ,68,69,... has no part "x"
point({x: 1, y: 2}).z => has no part "z"
point({x: 1}) => is not a point
point.distance(1, 2) => point.distance needs a point, not the int 1
date('2020-01-01').hour => the date "2020-01-01" has no part "hour"
head(['2020-01-01']).year => if it is JSON or a date, parse it first
duration({seconds: 10000000000}).nanoseconds => too large for a 64-bit int
date(1) => date needs text, a map of parts, or a date or time, not the int 1
date(localtime('10:00')) => date needs a date, not the localtime
time(date('2020-01-01')) => time needs a time of day, not the date
date({date: localtime('10:00')}) => that part needs a date, not the localtime
date({year: 2021, month: 2, day: 29}) => date needs parts that make one
date({year: 2021, week: 53}) => date needs parts that make one
date({year: 2021, ordinalDay: 366}) => date needs parts that make one
date({year: 2021, quarter: 1, dayOfQuarter: 91}) => date needs parts that make one
date({year: 2021, month: 1, week: 1}) => date needs parts that make one
localtime({hour: 1, second: 1}) => localtime needs parts that make one
localtime({hour: 24}) => localtime needs parts that make one
datetime({epochSeconds: 5, date: OSLO}) => datetime needs parts that make one
date({year: 2020.0}) => "year" needs an int, not the float 2020.0
date({yaer: 2020}) => "yaer" is not a part that a date or time can be made from
date({year: 2020, timezone: 'Z'}) => a date has no timezone
time({hour: 1, timezone: 'Europe/Oslo'}) => a time needs an offset
datetime({epochSeconds: 0, timezone: 'Mars/Olympus'}) => there is no time zone "Mars/Olympus"
datetime.fromEpoch(0, 1000000000) => needs less than a second
datetime.fromEpoch(9223372036854775807, 0) => outside the years 0 to 9999
date('9999-12-31') + duration('P1D') => outside the years 0 to 9999
OSLO + duration({days: 9999999999999}) => outside the years 0 to 9999
SPAN / 0 => a duration is too long
SPAN * SPAN => arithmetic with a duration needs a time to move or a number to scale by
duration({eons: 1}) => duration needs numbers of units such as days
duration(1) => duration needs text or a map of units, not the int 1
date.truncate('day', localtime('10:00')) => date.truncate needs a date, not the localtime
time.truncate('year', OSLO) => needs a unit that its result has
'\u12' => a Unicode escape is wrong
'\U00110000' => a Unicode escape is wrong
1 ? 2 => this character has no meaning here
1e999 => "1e999" is not a number, or is too large for 64 bits
all(x IN [1]) => expected WHERE, but found ")"
CASE 1 WHEN > 0 > 1 THEN 1 END => a short test has one comparison
CASE 'a' WHEN =~ '(' + 'a' THEN 1 END => the regular expression "(a" is wrong
1 IS :: WHOLE => expected a type such as INTEGER
1 :: LIST => expected "<"
1 :: INT! | FLOAT => either all types of a union are NOT NULL, or none
1 :: VECTOR => the types VECTOR and UUID are not supported; use LIST<FLOAT>
'a' IS NFC => expected NORMALIZED
normalize('a', 'NFC') => expected NFC, NFD, NFKC or NFKD, without quotes
normalize(reduce(s = 'a', i IN range(0, 1000) | s + '\u0301')) => more than 1,000 marks in a row
trim(BOTH 'xy' FROM 'a') => trim needs one character before FROM
replace('a', 'a', 'b', -1) => replace needs a limit that is not negative
split('a', [1]) => split needs separators that are strings
string.join([1], '') => string.join needs strings, not the int 1
string.regexReplace('a', 'a', '${b}') => each $ has a group's number or {name} behind it
string.regexReplace('a', 'a', '\\') => does not end in a lone backslash
round(1.5, 0, 'up') => round needs the mode UP, DOWN
round(1.5, 0, 'UNNECESSARY') => a number that UNNECESSARY leaves as it is
cardinality('a') => cardinality needs a list, a map or a path
coll.insert([1], 2, 0) => coll.insert needs an index within the list, not the int 2
coll.insert(1, 0, 0) => coll.insert needs a list, not the int 1
coll.remove([1], -1) => coll.remove needs an index within the list
coll.flatten([1], -1) => a depth that is not negative
allReduce(s = 0, x IN [1] | s + x, s) => a condition needs a bool
vector.similarity.cosine([1], [1, 2]) => needs lists of one length, not of 1 and 2
vector.similarity.cosine([1, 1], [0, 0]) => needs finite numbers that are not all 0
vector.similarity.euclidean([], []) => needs a list of numbers
vector.similarity.euclidean([1], ['a']) => needs numbers that fit in 32-bit floats
format(date('2020-01-01'), 'HH') => format cannot write the letter H for a date
format(OSLO, 'ww') => format does not support 2 of "w" in a pattern
format(OSLO, "'a") => a pattern whose quotes are closed
format(SPAN, 'h') => a pattern for a duration is not supported
format(1) => format needs a date, a time or a duration
localtime('10.30', 'HH.mm') => a pattern is not supported here, so give a map of parts
vector([1], 1, FLOAT) => the function "vector" is not supported; a list of numbers serves
uuid() => the function "uuid" is not supported; keep a UUID as a string
s'a{1}' => string interpolation is not supported
"""

# Each is below the next.
ASCENDING = """
{z: 9}; {a: 1, b: 2}; {b: 1, a: 2}; {c: 0, a: 0}; []; [1]; [1, 'a']; [1, 2]; [null];
point({longitude: 9, latitude: 9}); point({x: 1, y: 2}); point({x: 1, y: 3}); point({x: 2, y: 0});
datetime('2020-01-01T01:00+02:00'); datetime('2020-01-01T00:00Z');
datetime('2020-01-01T01:00+01:00'); datetime('2020-01-01T01:00[Europe/Oslo]');
localdatetime('1999-01-01T00:00'); date('1999-01-01'); time('10:00Z'); localtime('09:00');
duration('PT23H'); duration('PT24H'); duration('P1D'); duration('P1DT0.5S'); duration('P1M');
duration('P31D'); ''; 'Z'; 'a'; 'é'; false; true; -1 / 0.0; 0.5; 9007199254740992.0;
9007199254740993; 0.0 / 0.0; null
"""


def cases(text):
    text = text.replace("OSLO", "datetime('2020-10-25T01:15:07.123456789[Europe/Oslo]')")
    text = text.replace("SPAN", "duration('P1Y5M10DT2H3M4.005006007S')")
    return [line.split(" => ") for line in text.strip().replace("\n    ", " ").split("\n")]


@pytest.mark.parametrize(
    "text",
    [NUMBERS, COMPARISONS, TEXTS_AND_LISTS, TYPES, MORE_FUNCTIONS, POINTS, TIMES, DURATIONS],
    ids=["numbers", "comparisons", "texts", "types", "functions", "points", "times", "durations"],
)
def test_results(ports, text):
    asked, expected = zip(*cases(text))
    found = ports.query(";".join(f"RETURN {one}" for one in asked))
    assert {a: json.dumps(row[0]) for a, row in zip(asked, found)} == {
        a: json.dumps(json.loads(e)) for a, e in zip(asked, expected)
    }


def test_failures(ports):
    for asked, said in cases(FAILURES):
        says(ports.run("query", "store.gk", f"RETURN {asked}", code=1).stderr, said)


SHORT_CASE = """CASE x WHEN 1, 2 THEN 'few' WHEN IS NULL, > 5, IN [y] THEN 'far'
    WHEN :: INT THEN 'int' WHEN STARTS WITH 'a', =~ 'b+' THEN 'text'
    WHEN IS NOT NULL THEN 'other' END"""
SUBJECTS = [1, 2, 3, 4, 9, None, "ab", "bb", "c", 0.5]
CHOSEN = ["few", "few", "int", "far", "far", "far", "text", "text", "other", "other"]


def test_short_tests_in_batches_and_in_loops(ports):
    given = f"--param=all={json.dumps(SUBJECTS * 300)}"
    rows = ports.query(f"UNWIND $all AS x WITH x, coalesce(4, x) AS y RETURN {SHORT_CASE}", given)
    assert rows == [[one] for one in CHOSEN * 300]
    assert ports.query(f"WITH 4 AS y RETURN [x IN $all | {SHORT_CASE}]", given) == [[CHOSEN * 300]]


def test_contains_ignores_what_lies_behind_the_text(ports):
    text = "abaababbbaaabbabababbaab"
    found = ports.query(
        f"""WITH '{text}' AS s UNWIND range(0, 24) AS size UNWIND range(0, 23) AS at
        UNWIND range(1, 10) AS n RETURN left(s, size), substring(s, at, n) AS part,
        left(s, size) CONTAINS substring(s, at, n)"""
    )
    assert len(found) == 6000 and all(holds == (part in whole) for whole, part, holds in found)


def test_the_subject_of_a_case_is_evaluated_once(ports):
    case = "CASE rand() WHEN < 0.5 THEN 1 WHEN >= 0.5 THEN 1 ELSE 0 END"
    text = f"""UNWIND range(1, 3000) AS i WITH {case} AS one RETURN sum(one);
        RETURN reduce(n = 0, i IN range(1, 3000) | n + {case})"""
    assert ports.query(text) == [[3000], [3000]]


def test_short_tests_beside_aggregates_and_keywords_as_names(ports):
    text = """UNWIND [1, 2, 6] AS x
        RETURN CASE max(x) WHEN < avg(x) THEN 0 WHEN > 5 THEN sum(x) END;
        WITH 1 AS contains, 2 AS is RETURN CASE 2 WHEN contains THEN 0 WHEN is THEN is END;
        UNWIND [1, 'a'] AS x WITH DISTINCT x, x :: INT AS i ORDER BY x :: STRING RETURN x"""
    assert ports.query(text) == [[9], [2], [1], ["a"]]


def test_a_type_may_not_nest_without_end(ports):
    for deep in ("INT" + " LIST" * 200, "LIST<" * 200):
        says(ports.run("query", "store.gk", f"RETURN 1 :: {deep}", code=1).stderr, "100 deep")


def test_a_mapping_has_short_tests_and_type_predicates(folder):
    let = {
        "size": "CASE toInteger(id) WHEN 1, 2 THEN 'small' WHEN > 2 THEN 'large' END",
        "rises": "allReduce(s = 0, x IN [1, 1] | s + x, s < toInteger(id)) AND id :: STRING!",
    }
    rows = folder.build(table(let=let), t="id\n2\n3\n").rows
    assert [(row["size"], row["rises"]) for row in rows] == [("small", False), ("large", True)]


def test_the_parts_of_dates_agree_with_python(ports):
    chance = random.Random(1)
    days = [datetime.date.fromordinal(chance.randint(400, 3652000)) for _ in range(300)]
    days += [datetime.date(year, 1, 1) for year in range(1995, 2025)]
    text = """
        UNWIND $days AS text WITH date(text) AS d
        RETURN d.year, d.month, d.day, d.weekYear, d.week, d.dayOfWeek, d.ordinalDay, d.quarter,
          [date({year: d.weekYear, week: d.week, dayOfWeek: d.dayOfWeek}),
           date({year: d.year, quarter: d.quarter, dayOfQuarter: d.dayOfQuarter}),
           date({year: d.year, ordinalDay: d.ordinalDay})]
    """
    assert ports.query(text, f"--param=days={json.dumps(days, default=str)}") == [
        [d.year, d.month, d.day, *d.isocalendar(), int(f"{d:%j}"), (d.month + 2) // 3, [str(d)] * 3]
        for d in days
    ]


def test_values_of_all_types_have_one_order_and_only_ties_are_the_same(ports):
    values = ASCENDING.split(";")
    pairs = [f"[{rank}, {value}]" for rank, value in enumerate(values)]
    random.Random(2).shuffle(pairs)
    listed = f"UNWIND [{','.join(pairs)}] AS p"
    assert ports.query(f"{listed} RETURN p[0] ORDER BY p[1]") == [[n] for n in range(len(values))]
    twice = f"UNWIND [1, 2] AS i {listed} WITH DISTINCT p[1] AS v RETURN count(*)"
    assert ports.query(twice) == [[len(values)]]
    ties = "[1, 1.0, 0.0, -0.0, {a: 1, b: [2]}, {b: [2.0], a: 1}]"
    assert ports.query(f"UNWIND {ties} AS v RETURN count(DISTINCT v)") == [[3]]


def test_floats_have_the_digits_that_python_gives_them(folder):
    numbers = [math.ldexp((-1) ** (n % 2), n) for n in range(-1074, 1024)]
    numbers += [1e-5, 1.5e-5, 1e-4, 1e16, 1.25e16, 1e100]
    let = {"python": "toPythonJson(toFloat(x))", "own": "toString(toFloat(x))"}
    rows = folder.build(table(key=[], let=let), t="x\n" + "\n".join(map(repr, numbers))).rows

    def digits(text):
        return re.sub(r"e.*|[-.]", "", text).strip("0")

    assert [row["python"] for row in rows] == list(map(repr, numbers))
    assert [digits(row["own"]) for row in rows] == [digits(repr(n)) for n in numbers]


def test_reduce_frees_its_earlier_values(ports):
    """The first makes 58 MiB of lists on its way to one of 4 MiB, and the second 170 MiB."""
    text = """
        WITH reduce(a = [], x IN range(1, 30) | a + range(1, 3300)) AS long
        RETURN size(long), long[-1];
        WITH reduce(a = [], x IN range(1, 3000) | a + toString(x)) AS texts
        RETURN texts = toStringList(range(1, 3000))
    """
    assert ports.query(text, "--memory=28M") == [[99000, 3300], [True]]


def test_a_name_that_could_start_a_case_may_come_very_often(ports):
    ports.write("q.cypher", f"WITH 1 AS case RETURN size([{','.join(['case'] * 50000)}]) AS n")
    assert ports.run("query", "store.gk", "--file=q.cypher", "--format=csv").stdout == "n\n50000\n"


@pytest.mark.parametrize("expression, own", [row[:2] for row in DIFFERENCES])
def test_documented_differences_from_neo4j(ports, expression, own):
    if own == FAILS:
        done = ports.run("query", "store.gk", f"RETURN {expression}", code=None)
        assert done.returncode and re.search("too large|cannot convert", done.stderr)
    else:
        found, expected = ports.query(f"RETURN {expression} AS x; RETURN {own} AS x")
        assert json.dumps(found) == json.dumps(expected)


def test_a_mapping_writes_values_as_an_export_does(folder):
    let = {"text": "toString(1e7) + ' ' + localtime('10:00:00.5')"}
    assert folder.build(table(let=let), t="id\n1\n").rows[0]["text"] == "10000000.0 10:00:00.500"


def test_a_mapping_refuses_a_skipped_time(folder):
    let = {"at": "datetime('2020-03-28T02:30[Europe/Oslo]') + duration({days: toInteger(id)})"}
    folder.prepare(table(let=let), {"t": "id\n1\n"})
    done = folder.run("build", "mapping.yaml", "-o", "store.gk", code=None)
    assert done.returncode and "clocks went forward" in done.stderr


@pytest.mark.parametrize("kind, text", [("duration", "P1D"), ("point", "POINT(1 2)")])
def test_an_index_finds_what_equals_a_bound_without_order(folder, kind, text):
    labels = {"T": {"key": "id", "types": {"v": kind}, "index": ["v"]}}
    sources = [{"file": "t.csv", "vertices": [{"label": "T"}]}]
    rows = "".join(f"{i},{text.replace('1', str(i))}\n" for i in range(1, 99))
    folder.build({"labels": labels, "sources": sources}, t="id,v\n" + rows)
    assert folder.query(f"MATCH (t:T) WHERE t.v >= {kind}('{text}') RETURN t.id") == [["1"]]
