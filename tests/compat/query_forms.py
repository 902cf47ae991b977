"""The grammar of random expressions: the forms that give each type, and its edge values.

In a form, `<int>` is any expression of that type, and `<a|b>` is one of those words. `<@int>`
declares a variable, which the later slots that end in `+` can use, and `<@>` names it again. A
slot that ends in `!` is never null, and one that ends in `~` has no edge values: those keep clear
of the differences that docs/query.md lists.
The type `rough` is a float whose last digits depend on the library or the order of the rows, and
a `bag` is a list in no fixed order. Neither is used where that would show.
"""


def split(text):
    return [part.strip() for line in text.strip().split("\n") for part in line.split(" ; ")]


DATE_PARTS = "year|quarter|month|day|week|weekYear|dayOfWeek|dayOfQuarter|ordinalDay"
TIME_PARTS = "hour|minute|second|millisecond|microsecond|nanosecond"
DURATION_UNITS = (
    "years|months|weeks|days|hours|minutes|seconds|milliseconds|microseconds|nanoseconds"
)
REMAINDERS = (
    "quartersOfYear|monthsOfQuarter|monthsOfYear|daysOfWeek|minutesOfHour|secondsOfMinute"
    "|millisecondsOfSecond|microsecondsOfSecond|nanosecondsOfSecond"
)
DATE_UNITS = "millennium|century|decade|year|weekYear|quarter|month|week|day"
TIME_UNITS = "day|hour|minute|second|millisecond|microsecond"
ZONES = "Z|+01:00|-09:30|Asia/Tokyo|America/Sao_Paulo"
ROUNDING_MODES = "UP|DOWN|CEILING|FLOOR|HALF_UP|HALF_DOWN|HALF_EVEN"
NORMAL_FORMS = "NFC|NFD|NFKC|NFKD"
TEMPORAL = ["date", "datetime", "localdatetime", "time", "localtime"]
VALUE_TYPES = "int float string bool duration point ints strings list map".split() + TEMPORAL

# The names of types, for `<type>`. Neo4j fails or errs on lists of the second group.
ITEM_TYPES = split(
    """
    NULL ; BOOL ; BOOLEAN ; STRING ; VARCHAR ; INT ; INTEGER ; SIGNED INTEGER ; FLOAT ; DATE
    LOCAL TIME ; TIME WITHOUT TIMEZONE ; TIME WITHOUT TIME ZONE ; ZONED TIME ; TIME WITH TIMEZONE
    TIME WITH TIME ZONE ; LOCAL DATETIME ; TIMESTAMP WITHOUT TIMEZONE ; ZONED DATETIME ; DURATION
    TIMESTAMP WITHOUT TIME ZONE ; TIMESTAMP WITH TIMEZONE ; TIMESTAMP WITH TIME ZONE ; POINT
    PROPERTY VALUE ; ANY PROPERTY VALUE ; NOTHING
    """
)
TYPE_NAMES = ITEM_TYPES + split(
    """
    NODE ; VERTEX ; ANY NODE ; ANY VERTEX ; RELATIONSHIP ; EDGE ; ANY RELATIONSHIP ; ANY EDGE
    MAP ; ANY MAP ; PATH ; PATHS ; ANY ; ANY VALUE
    """
)
# T is any type, and N a name or a list, which may have NOT NULL behind it.
TYPE_SHAPES = split("N ; N ; N NOT NULL ; N! ; N | N ; N! | N NOT NULL | N! ; ANY<N | N>")
LIST_SHAPES = split("LIST<T> ; ARRAY<ANY VALUE<T>> ; N LIST ; N! ARRAY")

# These types stand for any of several others.
UNIONS = {
    "number": ["int", "float"],
    "dated": TEMPORAL[:3],
    "timed": TEMPORAL[1:],
    "zoned": ["datetime", "time"],
    "temporal": TEMPORAL,
    "sequence": ["ints", "strings", "list"],
    "scalar": ["int", "float", "string", "bool", "duration", *TEMPORAL],
    "any": VALUE_TYPES + ["int", "string", "mixed", "mixed"],
    "element": ["vertex", "vertex", "edge"],
}

# T is replaced by each type of value.
FOR_EVERY_TYPE = """
coalesce(<T>, <T>) ; nullIf(<T>, <T>) ; CASE WHEN <bool> THEN <T> ELSE <T> END
CASE <int> WHEN <int> THEN <T> WHEN <int> THEN <T> END ; <head|last>([<T>, <T>]) ; {a: <T>}.a
"""
COMPARISONS = "(<T> <comparison> <T>) ; (<T> IN [<T>, <T>])"
COMPARISON_SIGNS = ["=", "=", "<>", "<", "<=", ">", ">="]
FOR_EVERY_TIME = "(<T> <+|-> <duration>) ; (<duration> + <T>) ; T(toString(<T>))"

FORMS = {
    "int": f"""
        (<int> <+|-|*> <int>) ; (<int> </|%> <divisor>) ; (- <int>) ; abs(<int>) ; sign(<number>)
        size(<string>) ; size(<sequence>) ; <char_length|character_length>(<string>)
        toInteger(<number~>) ; toInteger(<string>) ; toInteger(<bool>) ; toIntegerOrNull(<any~>)
        <ints>[<small>] ; <head|last>(<ints>) ; size(keys(<map>))
        CASE <number> WHEN <comparison> <number> THEN <int> WHEN <int>, <int> THEN 1 ELSE <int> END
        CASE <any> WHEN IS <NULL|NOT NULL> THEN 1 WHEN <comparison> <any>, <any> THEN 2 END
        CASE <any> WHEN <IS TYPED|IS NOT TYPED|::> <type> THEN 1 WHEN IS TYPED <type> THEN 2 END
        CASE <string> WHEN <STARTS WITH|ENDS WITH> <string> THEN 1 WHEN =~ <regex> THEN 2 END
        CASE <string> WHEN IS <NOT|NFD|NOT NFKC> NORMALIZED, '' THEN 1 ELSE <int> END
        reduce(<@int> = <int>, <@int> IN <ints> <bar> <int+>)
        <dated>.<{DATE_PARTS}> ; <timed>.<{TIME_PARTS}> ; <zoned>.<offsetMinutes|offsetSeconds>
        <datetime>.epochMillis ; datetime.truncate('second', <datetime!>).epochSeconds
        <duration>.<{DURATION_UNITS}|quarters>
        <duration>.<{REMAINDERS}> ; <point>.srid""",
    "float": f"""
        (<float> <+|-|*> <number>) ; (<number> <+|-|*> <float>) ; (<float> </|%> <divisor>)
        (- <float>) ; abs(<float>) ; <ceil|floor>(<number>) ; round(<number~>)
        round(<number>, <1|2|6|1.5>) ; round(<number>, <count>, '<{ROUNDING_MODES}>')
        round(<1.005|-1.005|0.125|-2.675|0.29|1.1|-0.001>, 2, '<{ROUNDING_MODES}>')
        round(<-2.5|-0.5|0.5|2.5|0.49999999999999994>) ; round(<number~>, <count>)
        toFloat(<number>) ; toFloat(<string>) ; toFloatOrNull(<any>) ; <pi|e>() ; <point>.<x|y>""",
    "rough": """
        <sqrt|exp|log|log10|degrees|radians>(<number>) ; atan2(<number>, <number>)
        <sin|cos|tan|cot|asin|acos|atan|haversin>(<number>) ; (<number> ^ <number>)
        point.distance(<point>, <point>)""",
    "string": f"""
        normalize(<string>) ; normalize(<string>, <{NORMAL_FORMS}>) ; valueType(<scalar>)
        trim(<BOTH|LEADING|TRAILING|> FROM <string>) ; valueType([<ints>, <strings>, <scalar>])
        trim(<BOTH|LEADING|TRAILING|> <'a'|','|'😀'> FROM <string> + '#' + <string>)
        (<string> + <string>) ; (<string> <bar><bar> <string>) ; (<string> + <number>)
        (<number> + <string>) ; <toLower|toUpper|lower|upper|reverse>(<string>)
        <trim|lTrim|rTrim|btrim>(<string>) ; <lTrim|btrim>(<string>, <string>)
        rTrim('#' + <string>, <string>) ; replace(<'aé'|''>, '', <string>)
        substring(<string>, <count>) ; substring(<string>, <count>, <count>)
        <left|right>(<string>, <count>) ; replace(<string>, <separator>, <string>)
        toString(<scalar>) ; toStringOrNull(<any>) ; <strings>[<small>] ; <point>.crs
        <zoned>.<timezone|offset> ; reduce(<@string> = '', <@string> IN <strings> <bar> <string+>)
        CASE <any> WHEN <any> THEN 'first' WHEN <any> THEN 'second' ELSE 'neither' END""",
    "bool": f"""
        (<any> <IS ::|IS NOT ::|IS TYPED|IS NOT TYPED|::> <type>) ; (<sequence> :: <type>)
        (<any> IS <NOT |>NORMALIZED) ; (<string> IS <{NORMAL_FORMS}|NOT NFD> NORMALIZED)
        point.withinBBox(<point>, <point>, <point>)
        (<bool> <AND|OR|XOR> <bool>) ; (<bool> <AND|OR> <bool>) ; (NOT <bool>)
        (<any> IS <NULL|NOT NULL>) ; (<any> <comparison> <any>) ; (<any> IN <sequence>)
        (<number> <comparison> <number>) ; (<int> <comparison> <number> <comparison> <int>)
        (<string> <STARTS WITH|ENDS WITH|CONTAINS> <string>) ; (<string> =~ <regex>)
        (<mixed> <STARTS WITH|ENDS WITH|CONTAINS> <string>)
        <all|any|none|single>(<@int> IN <ints> WHERE <bool+>)
        <all|any|none|single>(<@mixed> IN <list> WHERE <@> <comparison> <any>)
        isEmpty(<string>) ; isEmpty(<sequence>) ; isEmpty(<map>) ; isNaN(<number>)
        toBoolean(<string>) ; toBoolean(<int>) ; toBooleanOrNull(<any>)""",
    "date": f"""
        date(<dated>) ; date.truncate('<{DATE_UNITS}>', <dated!>)
        date({{year: <1999|2020>, month: <1|2|12>, day: <1|28>}})
        date({{year: <2015|2020>, week: <1|30|53>, dayOfWeek: <1|7>}})
        date({{year: 2020, quarter: <1|4>, dayOfQuarter: <1|91>}})
        date({{year: <1999|2020>, ordinalDay: <1|60|365>}})""",
    "datetime": f"""
        datetime(<datetime>) ; datetime.truncate('<{DATE_UNITS}>', <dated!>)
        datetime.truncate('<{TIME_UNITS}>', <datetime!>)
        datetime.fromEpochMillis(<0|-1|1603581307123>) ; datetime.fromEpoch(<0|-1|86399>, <0|5>)
        datetime({{year: 2020, month: <1|7>, day: 9, hour: <0|23>, timezone: '<{ZONES}>'}})
        datetime({{datetime: <datetime!>, timezone: '<{ZONES}>'}})
        datetime({{date: <date!>, time: <time!>}})""",
    "localdatetime": f"""
        localdatetime(<datetime>) ; localdatetime.truncate('<{DATE_UNITS}>', <dated!>)
        localdatetime.truncate('<{TIME_UNITS}>', <localdatetime!>)
        localdatetime({{date: <date!>, hour: <0|13>, minute: 5}})""",
    "time": f"""
        time(<timed>) ; time.truncate('<{TIME_UNITS}>', <timed!>)
        time({{time: <time!>, timezone: '<Z|+01:00|-09:30>'}})""",
    "localtime": f"""
        localtime(<timed>) ; localtime.truncate('<{TIME_UNITS}>', <timed!>)
        localtime({{hour: <0|23>, minute: 1, second: 2, <millisecond|nanosecond>: <0|999>}})""",
    "duration": f"""
        (<duration> <+|-> <duration>) ; (<duration> * <2|-3|7>) ; (<2|0> * <duration>)
        (duration({{months: <0|1|-5>, days: <0|3>, seconds: <0|-1|7>}}) <*|/> <2|-4|0.5|0.25>)
        duration({{<{DURATION_UNITS}>: <0|1|-7|100>}})
        duration({{<years|months|days|hours>: <1.5|-0.25>}})
        duration(toString(<duration>))
        duration({{months: <1|-14>, days: <0|-3|45>, seconds: <0|-1|86401|0.5>}})
        duration.<between|inMonths|inDays|inSeconds>(<dated>, <temporal>)
        duration.<between|inSeconds>(<temporal>, <temporal>)""",
    "point": """
        point({x: <small>, y: <small>}) ; point({x: <small>, y: 0.5, z: <small>})
        point({longitude: <small>, latitude: <small>})
        point({x: 1, y: <small>, srid: <4326|7203>})""",
    "ints": """
        [<int>, <int>] ; range(<count>, <count>) ; range(<-2|0>, <0|5>, <1|2|3>)
        range(<0|5>, <-2|0>, <-1|-3>)
        (<ints> + <ints>) ; (<ints> <bar><bar> <ints>) ; <tail|reverse>(<ints>)
        <ints>[<small>..<small>] ; <ints>[..<small>] ; <ints>[<small>..]
        toIntegerList(<sequence~>)
        [<@int> IN <ints> WHERE <bool+> <bar> <int+>] ; [<@string> IN <strings> <bar> <int+>]""",
    "strings": """
        [<string>, <string>] ; split(<string>, <separator>) ; split(<'aé'|''>, '')
        toStringList(<sequence>) ; split(<string>, [<separator>, <separator>])
        [<@string> IN <strings> WHERE <bool+>] ; [<@int> IN <ints> <bar> <string+>]""",
    "list": """
        [<any>] ; [<any>, <any>, <any>] ; (<sequence> + <sequence>) ; (<list> + <scalar>)
        (<int> + <list>) ; <tail|reverse>(<list>) ; <toFloatList|toBooleanList>(<sequence>)""",
    "map": "{a: <any>} ; {b: <any>, a: <any>} ; properties(<map>)",
    "mixed": "<list>[<small>] ; <map>.<a|b> ; <map>['<a|b>'] ; coalesce(<mixed>, <mixed>)",
}

# These are used only without a graph, since they fail or give NaN for some values. A list of
# several types hides the type of its head from the checks that come before a query runs.
RISKY_FORMS = {
    "int": "(<int> </|%> <int>) ; <ints>[<int>]",
    "float": """(<float> </|%> <number>) ; (<number> </|%> <float>) ; round(<float~>, <small>)
        <point>.<z|longitude|latitude|height>""",
    "string": "substring(<string>, <small>, <small>) ; <left|right>(<string>, <small>)",
    "ints": "range(<count>, <count>, <-1|0|1>)",
    "mixed": """head([<mixed> <+|-|*|/|%> <mixed>, 0, '']) ; head([toInteger(<mixed~>), 0, ''])
        head([<toFloat|toBoolean|toString|size>(<mixed>), 0, ''])""",
}

# These are in Cypher 25 only.
CYPHER_25_FORMS = {
    "int": """
        cardinality(<sequence>) ; cardinality(<map>) ; coll.indexOf(<sequence>, <any>)
        coll.indexOf(<ints>, <small>) ; string.indexOf(<string>, <separator>)
        string.indexOf(<string>, <string>)
        CASE <int> WHEN IN <ints> THEN 1 WHEN IS :: <type> THEN 2 END
        CASE <string> WHEN CONTAINS <separator> THEN 1 END""",
    "float": "ceiling(<number>)",
    "rough": "<sinh|cosh|tanh|ln>(<number>) ; coth(<small>)",
    "string": r"""
        replace(<string>, <separator>, <string>, <count>) ; replace('aé', '', '-', <count>)
        format(<temporal>) ; format(<duration>) ; format(<dated>, '<y yy uuuu|d dd D DDD|Q qq QQQ>')
        format(<dated>, '<M MM MMM MMMM LLLLL|E EEEE EEEEE|yyyy-MM-dd|HH|ddd>')
        format(<timed>, '<H HH h hh K k a|m mm s ss|S SSS SSSSSSSSS n>')
        format(<zoned>, '<X XX XXX XXXX XXXXX|x xx xxx|Z ZZZZZ|VV>')
        format(<timed>, "<'at' H 'o''clock'|H''mm é|'open>")
        string.join(<strings>, <separator>)
        string.regexReplace(<'a b'|'é1'|''>, <regex>, '[$0]')
        string.regexReplace(<string>, '(a)(b)?', '<$1|$2$1|$12|\\$1|\\\\|$3|$|${x}>')""",
    "bool": """
        allReduce(<@int> = <int>, <@int> IN <ints> <bar> <int+>, <bool+>)
        allReduce(total = 0, step IN <ints> <bar> total + step, total <comparison> <small>)
        (<number> :: <INT64|INTEGER64|FLOAT64>)""",
    "datetime": "zoned_datetime(<datetime>)",
    "localdatetime": "local_datetime(<datetime>)",
    "time": "zoned_time(<timed>)",
    "localtime": "local_time(<timed>)",
    "duration": "duration_between(<dated>, <dated>)",
    "list": """
        coll.<distinct|sort|flatten>(<sequence>) ; coll.<distinct|sort>(<list~> + <list~> + <ints>)
        coll.flatten([<list>, [<list>, <any>]], <count>) ; coll.remove(<sequence> + [1], <0|1>)""",
    "mixed": """
        coll.<min|max>(<sequence>) ; coll.<min|max>([<any>, <any>, <any>])
        coll.insert(<sequence>, <0|1>, <any>)""",
}

# These are used where the variables that they need are in scope.
GRAPH_FORMS = {
    "int": """
        <element>.uid ; size(labels(<vertex>)) ; size(keys(<element>)) ; length(<path>)
        length(<shortest>) ; size(<bag>) ; size(<edges>) ; <startNode|endNode>(<edge>).uid
        COUNT { <pattern> } ; COUNT { MATCH <pattern> WHERE <bool+> } ; COUNT { <subquery> }
        size([<pattern> <bar> 1]) ; reduce(<@int> = 0, <@edge> IN <edges> <bar> <int+>)""",
    "string": "type(<edge>) ; valueType(<element>) ; valueType([<path>, <vertices>, <map>])",
    "bool": """
        (<vertex>:<label>) ; (<edge>:<R|S>) ; (<vertex> <equality> <vertex>)
        (<edge> <equality> <edge>) ; (<element> :: <type>) ; (<path> :: <type>)
        ((<vertex> <comparison> <vertex>) IS NULL) ; ((<edge> <comparison> <edge>) IS NULL)
        (id(<vertex>) = id(<vertex>)) ; (elementId(<edge>) = elementId(<edge>))
        ('<A|B|X>' IN labels(<vertex>)) ; ('<i|s|m>' IN keys(<element>)) ; (<element> IS NULL)
        (<vertex> IN <vertices>) ; (<edge> IN <edges>) ; (<int> IN <bag>) ; exists(<test>)
        EXISTS { <pattern> } ; EXISTS { MATCH <pattern> WHERE <bool+> } ; EXISTS { <subquery> }
        <all|any|none|single>(<@edge> IN <edges> WHERE <bool+>)
        <all|any|none|single>(<@vertex> IN <vertices> WHERE <bool+>)""",
    "ints": """
        [<@vertex> IN <vertices> <bar> <@>.uid] ; [<@edge> IN <edges> WHERE <bool+> <bar> <@>.uid]
        COLLECT { MATCH <pattern> RETURN <int+> AS sorted ORDER BY sorted LIMIT 3 }""",
    "map": """
        properties(<element>) ; <named>{.i, .s, a: <any>} ; <named>{.*} ; <named>{.*, i: <any>}""",
    "mixed": "<element>['<i|s|m|absent>'] ; <vertex>.k",
    "vertex": """<startNode|endNode>(<edge>) ; <head|last>(<vertices>)
        coalesce(<vertex>, <vertex>)""",
    "edge": "<head|last>(<edges>) ; <edges>[<small>]",
    "vertices": "nodes(<path>) ; [<vertex>, <vertex>] ; tail(<vertices>)",
    "edges": "relationships(<path>) ; reverse(<edges>)",
    "bag": """
        labels(<vertex>) ; keys(<element>) ; [<pattern> <bar> <any+>]
        [<pattern> WHERE <bool+> <bar> <int+>] ; COLLECT { MATCH <pattern> RETURN <any+> }""",
}

# A `?` is DISTINCT or nothing.
AGGREGATES = {
    "int": """
        count(*) ; count(*) ; count(?<any>) ; count(?<element>) ; sum(?<int>) ; <min|max>(?<int>)
        size(collect(?<any>)) ; (count(*) + sum(?<int>))
        percentileDisc(?<int>, <0.0|0.3|0.5|1.0>)""",
    "string": "<min|max>(?<string>)",
    "mixed": "<min|max>(?<any>) ; <min|max>(?<mixed>) ; sum(?<duration>)",
    "bag": "collect(?<any>) ; collect(?<int>)",
    "rough": """
        <avg|sum>(?<number>) ; <stDev|stDevP>(?<number>)
        percentileCont(?<number>, <0.0|0.25|0.5|0.9|1.0>)""",
}

# Whole queries of the shapes that planners treat specially, and that chance seldom makes. `<start>`
# is the vertex `a` by its key, `<hop>` an edge, `<hops>` one that repeats, and `<a?>` tests `a`.
IDIOMS = """
MATCH <start><hops>(b) RETURN DISTINCT b.uid
MATCH <start><hops>(b:<label>) WHERE <b?> RETURN count(DISTINCT b), min(b.uid)
MATCH <start><hop>(b)<hops>(c) RETURN b.uid, count(DISTINCT c)
MATCH p = <start><hops>(b) WHERE <all|none>(r IN relationships(p) WHERE <r?>) RETURN b.uid, count(*)
MATCH p = <start><hops>(b) WHERE <all|none>(c IN nodes(p) WHERE <c?>) RETURN DISTINCT b.uid
MATCH <start> OPTIONAL MATCH p = (a)<hops>(a) RETURN length(p), count(*)
MATCH (a:<label>)<hop>(b) RETURN count(<*|a|b|DISTINCT a|DISTINCT b>)
MATCH (a)<hop>(b)<hop>(c:<label>) RETURN a.b, count(*)
MATCH (a:<label>)<hop>(b)<hop>(c)<hop>(a) RETURN count(*)
MATCH (a:<label>)<hop>(b), (a)<hop>(c) WHERE <b?> RETURN count(*), sum(c.i)
MATCH (a:<label>) OPTIONAL MATCH (a)<hop>(b) WHERE <b?> RETURN a.uid, count(b)
MATCH (a:<label>) WHERE <NOT |>(a)<hop>(:<label>) RETURN a.s, max(COUNT { (a)<hop>() })
MATCH (a:A), (b:<label>) WHERE a.uid % 50 = b.<i|j|m|k> AND a.<i|m> = b.<j|m> RETURN a.uid, count(b)
MATCH <start> MATCH (b:<A|B|C>) WHERE b.<i|s|m|k> <comparison> a.<i|s|m|k> RETURN count(b)
MATCH (a:<A|B|C>) WHERE <a?> RETURN a.uid
MATCH (a:<A|B|C>) WHERE <a?> AND <a?> RETURN count(*), sum(a.uid)
MATCH (a:<A|B|C>) WHERE a.k <comparison> <7|7.5|'b2'|date('2020-01-04')|null> RETURN a.uid
UNWIND [1, 2.0, 3, 3, 'b1', 'b4', null] AS k OPTIONAL MATCH (a:<A|B> {k: k}) RETURN *
MATCH (a:<label>) WITH a ORDER BY a.<i|s|m|dt|dur> <ASC|DESC>, a.uid LIMIT <limit> RETURN a.uid
MATCH <start> CALL (a) { MATCH (a)<hop>(b) RETURN b <UNION|UNION ALL> RETURN a AS b } RETURN b.uid
MATCH <start>-[r]-() WITH r MATCH (b)-[r]-(c) RETURN *
MATCH <start><hop>(b) WITH collect(b) AS near MATCH (c:<label>) WHERE c IN near RETURN c.uid
""".strip().split(
    "\n"
)

# Literals that are used beside the values of the graphs.
LITERALS = {
    "small": "0 ; 1 ; 2 ; 3 ; -1 ; -2 ; 5 ; null",
    "count": "0 ; 1 ; 2 ; 3 ; 6",
    "separator": "'a' ; 'b' ; ',' ; ' ' ; 'aa' ; 'é' ; '😀' ; '.'",
    "divisor": "2 ; 3 ; -2 ; 7",
    "regex": r"'a.*' ; '(?i)[a-b]+' ; '.' ; '' ; '\\d+' ; '.*\\s.*' ; '\\p{L}*' ; '\\w+' ; 'a|ab'",
    "list": "[] ; [1, 'a', null] ; [[1], [1, 2]] ; [2.5, 1] ; [null] ; [true, 'true', '1']",
    "map": "{} ; {a: 1} ; {a: null} ; {a: 1, b: 'x'} ; {b: [1], a: {a: 2}}",
}
EDGE_VALUES = {
    "int": """9223372036854775807 ; -9223372036854775808 ; 9007199254740993 ; 2147483648 ; 0x1F
        -4294967297 ; 0o17""",
    "float": """0.0 ; -0.0 ; 1.0 ; -1.0 ; 2.5 ; -0.5 ; -1.5 ; 0.1 ; 1.005 ; 1e7 ; 1e-4 ; 1e300
        1e19
        1e-300 ; 0.001 ; 9007199254740994.0 ; 0.49999999999999994 ; (0.0 / 0.0) ; (1 / 0.0)
        (-1 / 0.0)""",
    "string": r"""'ß' ; 'İ' ; 'ΟΔΟΣ' ; 'ǆ' ; 'ﬁ' ; 'e\u0301' ; '\uFFFD' ; 'a😀b' ; '\t a\n' ; 'aaa'
        '\u3000a\u2003' ; 'a,b,,' ; ',' ; 'true' ; ' FALSE ' ; '-7' ; '+7' ; ' 7 ' ; '1.9' ; '1e3'
        '.5' ; '5.' ; '007' ; '1,000' ; 'NaN' ; 'Infinity'
        '9223372036854775807' ; '-Infinity' ; 'it\'s'""",
    "date": "date('1900-03-01') ; date('2024-12-30') ; date('2100-02-28')",
    "datetime": """datetime('2020-10-25T01:30[Europe/Oslo]') ; datetime('1969-12-31T23:59:59.5Z')
        datetime('2020-10-24T02:30[Europe/Oslo]') ; datetime('2020-03-28T02:30[Europe/Oslo]')
        datetime('2020-05-31T23:00-11:00') ; datetime('2020-03-29T02:30[Europe/Oslo]')""",
    "time": "time('00:30+14:00') ; time('12:00:00.000001-12:00')",
    "duration": """duration('PT-0.5S') ; duration('P-1M1D') ; duration('P1DT-1S') ; duration('P2W')
        duration('PT0.000000001S') ; duration('P30D') ; duration('PT100H')""",
    "point": "point({longitude: 180, latitude: -90}) ; point({x: 0, y: 1e10})",
    "ints": "[1, null] ; [null, 2, 2]",
    "strings": "['a', null] ; ['1', '2.5', 'x']",
}


def forms_by_type(table):
    return {kind: split(text) for kind, text in table.items()}


FORMS, RISKY_FORMS, GRAPH_FORMS, AGGREGATES, LITERALS, EDGE_VALUES = map(
    forms_by_type, (FORMS, RISKY_FORMS, GRAPH_FORMS, AGGREGATES, LITERALS, EDGE_VALUES)
)
CYPHER_25_FORMS = forms_by_type(CYPHER_25_FORMS)
for kind in VALUE_TYPES:
    FORMS[kind] += split(FOR_EVERY_TYPE.replace("<T>", f"<{kind}>"))
    FORMS["bool"] += split(COMPARISONS.replace("<T>", f"<{kind}>"))
for kind in TEMPORAL:
    FORMS[kind] += split(FOR_EVERY_TIME.replace("T", kind))
