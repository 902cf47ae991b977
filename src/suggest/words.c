#include "suggest/words.h"

#include "base/text.h"
#include "value/scan.h"

#define ID_WORDS " id key uuid guid ref fk pk sk "
#define CODE_WORDS " code no nr num nbr number cd "

static const struct {
    unsigned traits;
    const char *words;
} vocabulary[] = {
    {GK_NAME_FROM, " from source src start origin orig follower sender head subject citing "
                   "payer caller departure "},
    {GK_NAME_TO, " to target tgt dst dest destination end followed followee following recipient "
                 "receiver object tail cited payee callee arrival "},
    {GK_NAME_PEER, " parent child reply previous prev next original predecessor successor super "
                   "prerequisite prereq requires duplicate replaces sequel related "},
    {GK_NAME_KIN | GK_NAME_ACTOR,
     " manager mgr boss supervisor report mentor spouse partner mother father friend referrer "
     "referred invited follower followed followee follow know friendship trust "},
    {GK_NAME_ACTOR,
     " owner author creator by assignee assigned reporter reviewer approver editor "
     "sender recipient receiver buyer seller host guest moderator director lead "
     "leader captain president chair advisor adviser organizer contact poster "
     "winner loser holder head borrower lender writer composer producer performer "
     "coach trainer tutor inspector operator handler requester submitter uploader maintainer "},
    {GK_NAME_STAFF, " employee emp staff manager mgr boss supervisor rep agent clerk salesperson "
                    "worker teacher instructor professor doctor physician nurse driver "},
    {GK_NAME_PEOPLE, " person user account member customer client employee emp staff rep agent "
                     "clerk salesperson worker teacher instructor professor doctor physician "
                     "nurse driver student patient player author actor artist "},
    {GK_NAME_THING, " item product movie film book song track paper article post page tag group "
                    "company node vertex gene protein drug disease package entity "},
    {GK_NAME_PLACE, " origin destination dest departure arrival home hub airport port station "
                    "stop city town country location place site depot warehouse address "},
    {GK_NAME_MEASURE,
     " count cnt total sum amount amt quantity qty price cost fee salary budget balance discount "
     "tax age year month week day hour minute second millisecond duration length width height "
     "weight size byte distance dist rating star score rank level floor priority position "
     "percent pct rate ratio stock capacity point vote view credit population speed "
     "temperature altitude elevation latitude longitude lat lon lng value seq sequence line "
     "version delay mile km feet grade unit "},
    {GK_NAME_MEASURE | GK_NAME_TIME,
     " time timestamp ts date datetime epoch at utc created updated modified deleted since until "
     "birthday born seen joined expire expiry millis ms unix unixtime "},
    {GK_NAME_ORDINAL, " line seq sequence position pos no num nr number index idx year month day "
                      "hour date time timestamp round season episode version revision stint lap "
                      "term semester period step part chapter section code "},
    {GK_NAME_HANDLE, " email mail login username handle isbn sku slug url uri iata icao doi ssn "
                     "vin ean upc asin ticker symbol sha hash "},
    {GK_NAME_CAPTION, " name title label "},
    {GK_NAME_DIGITS, " zip zipcode postal postcode postalcode phone telephone fax mobile isbn "},
    {GK_NAME_KIND, " type label kind class table relation relationship rel predicate "
                   "interaction metaedge "},
    {GK_NAME_VERB, " to by of in at on with for from via has is can know follow like own cite use "
                   "wrote contain play watch rated bought acted directed work live belong "},
    {GK_NAME_VERTICES, " node vertex vertice entity "},
    {GK_NAME_EDGES, " edge link relationship relation rel arc triple graph network edgelist "},
};

bool gk_word_is_listed(const char *word, const char *list) {
    size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[size] == ' ') return true;
    return false;
}

unsigned gk_word_traits(const char *singular) {
    unsigned traits = 0;
    for (size_t i = 0; i < GK_COUNT(vocabulary); i++)
        if (gk_word_is_listed(singular, vocabulary[i].words)) traits |= vocabulary[i].traits;
    return traits;
}

static bool ends_in(const char *word, const char *suffix) {
    size_t size = strlen(word);
    return size > strlen(suffix) && strcmp(word + size - strlen(suffix), suffix) == 0;
}

/* Makes an English word singular, roughly. A wrong guess costs only an odd label. */
static void make_singular(char *word) {
    size_t size = strlen(word);
    if (strcmp(word, "people") == 0)
        memcpy(word, "person", sizeof "person");
    else if (strcmp(word, "children") == 0)
        word[5] = '\0';
    else if (gk_word_is_listed(word, " has was series species news alias canvas ") ||
             ends_in(word, "ss") || ends_in(word, "us") || ends_in(word, "is"))
        return;
    else if (ends_in(word, "ies") && !gk_word_is_listed(word, " movies cookies ties "))
        memcpy(word + size - 3, "y", 2);
    else if (gk_word_is_listed(word, " statuses buses campuses bonuses viruses aliases heroes ") ||
             ends_in(word, "sses") || ends_in(word, "xes") || ends_in(word, "ches") ||
             ends_in(word, "shes"))
        word[size - 2] = '\0';
    else if (size > 2 && ends_in(word, "s"))
        word[size - 1] = '\0';
}

static bool is_capital(int byte) {
    return byte >= 'A' && byte <= 'Z';
}

/* A capital starts a word after a small letter, and before two, as in HTMLPage but not in IDs. */
static bool starts_word(gk_bytes name, size_t at) {
    return is_capital(name.data[at]) &&
           (!is_capital(name.data[at - 1]) ||
            (at + 2 < name.size && gk_is_letter(name.data[at + 1]) &&
             !is_capital(name.data[at + 1]) && gk_is_letter(name.data[at + 2]) &&
             !is_capital(name.data[at + 2])));
}

/* A word has room for whole characters only, since it may end up in a name. */
static size_t take_word(gk_bytes name, char *word) {
    size_t size = 0;
    while (size < name.size && (gk_is_letter(name.data[size]) || name.data[size] >= 0x80) &&
           !(size && starts_word(name, size)))
        size++;
    size_t kept = gk_min(size, GK_MAX_WORD_SIZE - 1);
    while (kept && kept < size && gk_byte_continues(name.data[kept]))
        kept--;
    for (size_t i = 0; i < kept; i++)
        word[i] = (char)(is_capital(name.data[i]) ? name.data[i] | 0x20 : name.data[i]);
    return size;
}

static void add_word(gk_words *words, const char *word, size_t size) {
    memcpy(memset(words->written[words->count], 0, GK_MAX_WORD_SIZE), word, size);
    make_singular(
        memcpy(words->singular[words->count], words->written[words->count], GK_MAX_WORD_SIZE));
    words->count++;
}

static void remove_word(gk_words *words, size_t at) {
    size_t later = (--words->count - at) * GK_MAX_WORD_SIZE;
    memmove(words->written + at, words->written + at + 1, later);
    memmove(words->singular + at, words->singular + at + 1, later);
}

/* It leaves room for one more word, which split_suffix may add. */
gk_words gk_words_split(gk_bytes name) {
    gk_words words = {0};
    while (name.size && words.count < GK_MAX_WORDS - 1) {
        char word[GK_MAX_WORD_SIZE] = {0};
        size_t size = take_word(name, word);
        name = gk_bytes_after(name, gk_max(size, 1));
        if (size) add_word(&words, word, strlen(word));
    }
    return words;
}

/* Splits a last word such as custkey or ORDERDATE in two. */
static void split_suffix(gk_words *words) {
    static const char *const suffixes[] = {"id",   "ids",  "key",   "code", "no",  "num",  "number",
                                           "date", "time", "count", "name", "qty", "price"};
    char word[GK_MAX_WORD_SIZE];
    memcpy(word, words->written[words->count - 1], sizeof word);
    if (gk_word_traits(word) ||
        gk_word_is_listed(word, " uuid guid paid unpaid valid invalid grid hybrid liquid solid "
                                "fluid acid void bid kid mid rapid android hockey monkey turkey "
                                "casino piano volcano mono enum update candidate county "))
        return;
    for (size_t i = 0; i < GK_COUNT(suffixes); i++) {
        size_t size = strlen(word) - strlen(suffixes[i]);
        if (!ends_in(word, suffixes[i]) || (size < 3 && i > 0)) continue;
        words->count--;
        add_word(words, word, size);
        add_word(words, word + size, strlen(word + size));
        return;
    }
}

/* In a name such as start_time or units_in_stock, the last word says what the column holds, and
 * the others only describe that. */
static unsigned stem_traits(const gk_words *words) {
    const unsigned of_last = GK_NAME_MEASURE | GK_NAME_TIME | GK_NAME_ORDINAL | GK_NAME_HANDLE |
                             GK_NAME_CAPTION | GK_NAME_KIND | GK_NAME_PEOPLE | GK_NAME_THING;
    const unsigned of_all = GK_NAME_VERTICES | GK_NAME_EDGES;
    unsigned traits = 0;
    for (size_t i = 0; i < words->stem; i++) {
        unsigned own = gk_word_traits(words->singular[i]);
        if (i && i + 2 < words->stem) own &= ~(unsigned)(GK_NAME_END | GK_NAME_VERB);
        traits |= own & ~(i + 1 < words->stem ? of_last : 0) & ~(words->stem > 1 ? of_all : 0);
    }
    if (words->stem > 1 && gk_word_is_listed(words->singular[0], " n num number nb total count avg "
                                                                 "min max is "))
        traits |= GK_NAME_MEASURE;
    if (words->stem > 1 && strcmp(words->singular[words->stem - 1], "order") == 0 &&
        gk_word_is_listed(words->singular[words->stem - 2], " sort display list cart "))
        traits |= GK_NAME_MEASURE | GK_NAME_ORDINAL;
    return traits;
}

static void classify(gk_words *words) {
    const char *last = words->singular[words->count - 1];
    unsigned suffix = gk_word_is_listed(last, ID_WORDS)     ? GK_NAME_ID
                      : gk_word_is_listed(last, CODE_WORDS) ? GK_NAME_CODE | GK_NAME_ORDINAL
                                                            : 0;
    words->stem = words->count - (suffix != 0);
    words->traits = suffix | stem_traits(words);
    if (suffix & GK_NAME_ID && words->stem == 1)
        words->traits |= gk_word_is_listed(words->singular[0], " x a left ")    ? GK_NAME_FROM
                         : gk_word_is_listed(words->singular[0], " y b right ") ? GK_NAME_TO
                                                                                : 0;
    if (suffix & GK_NAME_ID)
        words->traits &= ~(unsigned)(GK_NAME_MEASURE | GK_NAME_TIME | GK_NAME_KIND);
    if (words->traits & (GK_NAME_MEASURE | GK_NAME_KIND))
        words->traits &= ~(unsigned)(GK_NAME_END | GK_NAME_PEER | GK_NAME_ACTOR);
    if (strcmp(last, words->written[words->count - 1]) != 0) words->traits |= GK_NAME_PLURAL;
    if (words->count == 1 && (!last[1] || gk_word_is_listed(last, " column col unnamed field ")))
        words->traits |= GK_NAME_BLANK;
}

gk_words gk_words_of_column(gk_bytes name) {
    gk_words words = gk_words_split(name);
    if (words.count > 1 && gk_word_is_listed(words.singular[0], " id fk pk ref ")) {
        remove_word(&words, 0);
        if (strcmp(words.singular[words.count - 1], "id") != 0) add_word(&words, "id", 2);
    }
    if (words.count == 0) return (gk_words){.traits = GK_NAME_BLANK};
    split_suffix(&words);
    classify(&words);
    return words;
}

gk_words gk_words_of_table(gk_bytes name, size_t skipped) {
    gk_words words = gk_words_split(name);
    for (; skipped && words.count > 1; skipped--)
        remove_word(&words, 0);
    while (words.count > 1 &&
           gk_word_is_listed(words.written[0], " tbl tb t dim d fact fct f stg raw src dbo public "
                                               "lkp lu ref nodes node edges rels "))
        remove_word(&words, 0);
    while (words.count > 1 &&
           gk_word_is_listed(words.written[words.count - 1],
                             " data dataset table tbl dim fact export latest header nodes "))
        words.count--;
    words.stem = words.count;
    words.traits = stem_traits(&words);
    if (words.count &&
        gk_word_is_listed(words.singular[words.count - 1], " edge edgelist relationship "))
        words.traits |= GK_NAME_EDGES;
    return words;
}

void gk_words_drop_first(gk_words *words) {
    if (words->count < 2) return;
    remove_word(words, 0);
    classify(words);
}

gk_phrase gk_words_join(const gk_words *words, size_t start, size_t end) {
    gk_phrase phrase;
    char *at = phrase.text;
    *at = '\0';
    for (size_t i = start; i < end; i++)
        at = stpcpy(at, words->singular[i]);
    return phrase;
}

size_t gk_words_match(const gk_words *words, size_t start, const char *phrase) {
    for (size_t i = start; i < words->count; i++) {
        size_t size = strlen(words->singular[i]);
        if (strncmp(phrase, words->singular[i], size) != 0) return 0;
        phrase += size;
        if (!*phrase) return i + 1 - start;
    }
    return 0;
}

size_t gk_words_find(const gk_words *words, const char *phrase) {
    size_t at = 0;
    while (at < words->count && !gk_words_match(words, at, phrase))
        at++;
    return at;
}

bool gk_word_abbreviates(const char *part, const char *whole) {
    size_t size = strlen(part);
    if (size < 3 || size >= strlen(whole) || *part != *whole) return false;
    while (*part && *part == *whole)
        part++, whole++;
    for (; *part; part++, whole++)
        if (strchr("aeiou", *part) || !(whole = strchr(whole, *part))) return false;
    return size <= 5;
}
