/* The table comes from decoding each code of one or two bytes with both JDK 25 and glibc 2.36.
 * It leaves out the names on which they agree, and the codes that iconv refuses, since those make
 * bad rows. */
#include "dialect/neo4j/java_charset.h"

#include <fnmatch.h>

#include "source/stream/stream.h"
#include "source/stream/transcode.h"

typedef struct {
    const char *names;   /* an extended glob, with - for _ */
    const char *iconv;   /* NULL for the same name */
    const char *differs; /* what iconv reads differently from Java, or NULL */
} charset;

static const charset charsets[] = {
    /* Without a byte-order mark, Java takes these as big-endian, and iconv as the machine is. */
    {"@(utf?(-)16|unicode?(big?(unmarked))|x-utf-16be|iso-10646-ucs-2)", "UTF-16BE", NULL},
    {"@(utf?(-)32|?(x-)utf-32be?(-bom))", "UTF-32BE", NULL},
    {"@(unicodelittle?(unmarked)|x-utf-16le?(-bom))", "UTF-16LE", NULL},
    {"?(x-)utf-32le?(-bom)", "UTF-32LE", NULL},
    {"koi8", "KOI8-R", NULL},
    {"?(x-)@(windows|ms)?(-)874", "CP874", NULL},
    {"?(x-)@(windows|ms)?(-)932", "CP932", NULL},
    {"@(x-mswin|ms)?(-)936", "GBK", NULL},
    {"?(x-)@(windows|ms)?(-)949", "CP949", NULL},
    {"?(x-)@(windows|ms)?(-)950", "CP950", NULL},
    {"@(ksc?(-)5601?(-1987)|ks-c-5601-1987)", "EUC-KR", NULL},
    /* iconv's own Shift_JIS has no \ or ~, and its CP932 changes the wave dash and the minus. */
    {"@(?(cs)shift?(-)jis|?(x-)sjis|ms-kanji)", GK_JAVA_SHIFT_JIS, NULL},
    {"@(?(x-)euc?(-)jp?(-open)|eucjis|cseucpkdfmtjapanese)", "EUC-JP",
     "the dash U+2014, which becomes U+2015"},
    {"@(gbk|windows-936|cp936)", "GBK", "the sign U+2641, which becomes U+2295"},
    {"gb18030", NULL, "six codes that Java leaves in private use"},
    {"?(cs)big5", "BIG5", "some signs, kana and Cyrillic letters, which are read as in MS950"},
    {"?(x-)johab", "JOHAB", "the backslash, which becomes ₩"},
    {"?(x-)macroman", "MACINTOSH", "∆, which becomes the Greek letter, and Apple's logo"},
    {"?(x-)maccyrillic", "MAC-CYRILLIC", "¢ and ∂, which become Ukrainian letters"},
    {"?(cs)@(ibm|cp|)?(-)@(278|285|290|424|856|868|87[0145]|918|922|932|943|10[24]6|1122)", NULL,
     "some codes of this IBM code page"},
};

static bool matches(const char *names, const char *name) {
    return fnmatch(names, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

const char *gk_iconv_name(gk_translator *tr, const char *java) {
    for (const char *at = java; *at; at++)
        gk_buf_add(&tr->scratch, *at == '_' ? "-" : at, 1);
    const char *hyphened = gk_translator_take_scratch(tr);
    if (matches("cp@(932|949|950)", java))
        gk_translator_fail(
            tr,
            "--input-encoding=%s is IBM's code page to Java, but Microsoft's to other "
            "programs; for Microsoft's write MS%s, and convert IBM's to UTF-8 first",
            java, java + 2);
    charset found = {0};
    for (size_t i = 0; !found.names && i < GK_COUNT(charsets); i++)
        if (matches(charsets[i].names, hyphened)) found = charsets[i];
    const char *name = found.iconv ? found.iconv : gk_encoding_exists(java) ? java : hyphened;
    if (!gk_encoding_exists(name))
        gk_translator_fail(tr, "--input-encoding=%s is not an encoding; iconv -l lists them", java);
    if (found.differs)
        gk_translator_warn(tr, "%s is read as in Java, except for %s", java, found.differs);
    return name;
}
