#include "output/export/neo4j_time.h"

#include "value/calendar.h"
#include "value/print.h"

/* The tz database merges zones that have agreed since 1970. Java has them merged, whereas Debian
 * and other systems keep each one's own history. These are the zones for which that changes an
 * offset. */
static const char merged_zones[] =
    " Africa/Accra Africa/Addis_Ababa Africa/Asmara Africa/Bamako Africa/Bangui Africa/Banjul "
    "Africa/Blantyre Africa/Brazzaville Africa/Bujumbura Africa/Conakry Africa/Dakar "
    "Africa/Dar_es_Salaam Africa/Djibouti Africa/Douala Africa/Freetown Africa/Gaborone "
    "Africa/Harare Africa/Kampala Africa/Kigali Africa/Kinshasa Africa/Libreville Africa/Lome "
    "Africa/Luanda Africa/Lubumbashi Africa/Lusaka Africa/Malabo Africa/Maseru Africa/Mbabane "
    "Africa/Mogadishu Africa/Niamey Africa/Nouakchott Africa/Ouagadougou Africa/Porto-Novo "
    "America/Anguilla America/Antigua America/Aruba America/Atikokan America/Blanc-Sablon "
    "America/Cayman America/Creston America/Curacao America/Dominica America/Grenada "
    "America/Guadeloupe America/Montserrat America/Nassau America/Port_of_Spain "
    "America/St_Kitts America/St_Lucia America/St_Thomas America/St_Vincent America/Tortola "
    "Antarctica/DumontDUrville Antarctica/McMurdo Antarctica/Syowa Asia/Aden Asia/Bahrain "
    "Asia/Brunei Asia/Kuala_Lumpur Asia/Kuwait Asia/Muscat Asia/Phnom_Penh Asia/Vientiane "
    "Atlantic/Reykjavik Atlantic/St_Helena CET CST6CDT EST5EDT Europe/Amsterdam "
    "Europe/Copenhagen Europe/Guernsey Europe/Isle_of_Man Europe/Jersey Europe/Ljubljana "
    "Europe/Luxembourg Europe/Monaco Europe/Oslo Europe/Sarajevo Europe/Skopje Europe/Stockholm "
    "Europe/Vaduz Europe/Zagreb Indian/Antananarivo Indian/Christmas Indian/Cocos Indian/Comoro "
    "Indian/Kerguelen Indian/Mahe Indian/Mayotte Indian/Reunion MET MST7MDT PST8PDT "
    "Pacific/Chuuk Pacific/Funafuti Pacific/Majuro Pacific/Midway Pacific/Pohnpei "
    "Pacific/Saipan Pacific/Wake Pacific/Wallis ";

/* Each name in the list has a space on both sides. */
static bool is_listed(const char *list, const char *name) {
    for (const char *at = list; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ') return true;
    return false;
}

static bool java_lacks(const char *zone) {
    return is_listed(" EST Factory GMT+0 GMT-0 HST MST ROC localtime posixrules ", zone) ||
           strncmp(zone, "posix/", 6) == 0 || strncmp(zone, "right/", 6) == 0;
}

static bool is_before(const gk_datetime *time, int year) {
    return time->seconds < gk_days_from_civil((gk_civil){year, 1, 1}) * GK_DAY;
}

static bool java_may_differ(const gk_datetime *time) {
    return (is_before(time, 1970) && is_listed(merged_zones, time->zone)) ||
           (is_before(time, 1997) && is_listed(" EET WET ", time->zone));
}

/* Tells whether the offset can be left out. It cannot if the clocks showed that local time
 * twice. */
static bool zone_implies_offset(gk_zone_cache *zones, const gk_datetime *time) {
    const gk_zone *zone = time->zone ? gk_zone_cache_find(zones, gk_bytes_of(time->zone)) : NULL;
    int32_t offsets[2];
    return zone && gk_zone_local_offsets(zone, time->seconds + time->offset, offsets) == 1 &&
           offsets[0] == time->offset;
}

const char *gk_neo4j_time_unsupported(gk_zone_cache *zones, const gk_datetime *time) {
    if (time->zone && java_lacks(time->zone)) return "Neo4j has no time zone of this name";
    if (time->zone && java_may_differ(time))
        return "Neo4j has other offsets for the early years of this time zone";
    return time->offset % 60 && !zone_implies_offset(zones, time)
               ? "Neo4j 5 reads no offset with seconds"
               : NULL;
}

void gk_neo4j_print_datetime(gk_buf *out, const gk_datetime *time) {
    if (time->offset % 60 == 0) {
        gk_print_scalar(out, &(gk_value){GK_DATETIME, .as.datetime = *time});
        return;
    }
    gk_datetime local = {.seconds = time->seconds + time->offset, .nanos = time->nanos};
    gk_print_scalar(out, &(gk_value){GK_LOCAL_DATETIME, .as.datetime = local});
    gk_buf_format(out, "[%s]", time->zone);
}
