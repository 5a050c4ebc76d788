#include "output/export/privacy.h"

#include <stdlib.h>

#include "os/system.h"

#define NAME_LEAST_BYTES 3
/* A longer name of a user or host is unlikely to be a part of another word by chance. */
#define EMBEDDED_LEAST_BYTES 7
#define NAMES_MAX 512
/* Fewer may be those of "GAME/CONFIGURATION/1.csv", by which logs are told apart. */
#define RELATIVE_SLASHES_LEAST 3
/* "1.2.0.15" is a version. */
#define IPV4_FIRST_LEAST 10
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

const struct private_info private_info[PRIVATE_KIND_COUNT] = {
    [PRIVATE_NOTHING] = {"nothing", ""},
    [PRIVATE_PATH] = {"a path", "(folder)"},
    [PRIVATE_ADDRESS] = {"an address", "(address)"},
    [PRIVATE_USER] = {"a user's name", "(user)"},
    [PRIVATE_HOST] = {"a host's name", "(host)"},
    [PRIVATE_PROGRAM] = {"another program's name", "(program)"},
};

/* Default names of accounts and machines, and words that frametail's own pages use. To hide one of
 * those would garble a page, and show which name was hidden. */
static const char common_names[] =
    "admin administrator after all amd and arch archlinux average base baseline bazzite before "
    "bench benchmark box build builder cachyos cap computer core cpu debian deck default desk "
    "desktop dev disk driver fedora file fps frame frames frametail game gamer games gaming "
    "geforce gpu guest hitch home host intel kernel laptop limit linux live load local localhost "
    "log logs low main manjaro mark max memory mesa min mint new nixos nobara nobody nvidia old "
    "one owner pc play player power public radeon report rig root run runner ryzen server shader "
    "steam steamdeck steamos steamuser system test tester the time tmp ubuntu unknown user vulkan "
    "windows work workstation";

static const char top_folders[] = "home media mnt opt root run srv tmp users usr var";

static const char domains[] = "arpa biz com corp edu gov home info internal intranet "
                              "lan local localdomain net org xyz";
/* The codes of ISO 3166, and the four other domains of two letters. */
static const char countries[] =
    "ac ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo "
    "bq br bs bt bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk "
    "dm do dz ec ee eg eh er es et eu fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq "
    "gr gs gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki "
    "km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo "
    "mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk "
    "pl pm pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm sn so sr ss "
    "st su sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz ua ug uk um us uy uz va "
    "vc ve vg vi vn vu wf ws ye yt za zm zw";
/* These have two letters, as a country's domain has. */
static const char file_endings[] = "dx gl gz js md ms pl py rb sh so vk xz";

static const char kernel_words[] =
    "aarch amd arch arm asahi aws azure bazzite bore bpo build cachyos cloud deb default el fc "
    "fsync generic gentoo hardened liquorix lowlatency lqx lts manjaro microsoft neptune nobara "
    "oem pve rc rt standard surface tkg v valve windows wsl x xanmod zen";

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80;
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool has_same_letters(const char *text, struct span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (to_lower(text[i]) != to_lower(word.text[i]))
            return false;
    return true;
}

/* The list has a blank between its words. */
static bool is_listed(struct span word, const char *list)
{
    for (size_t length; *list != '\0'; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == word.length && has_same_letters(list, word))
            return true;
    }
    return false;
}

void privacy_add(struct privacy *privacy, enum private_kind kind, struct span name)
{
    struct strings *names = &privacy->names[kind];
    char text[256];

    text_clean(text, sizeof text, span_trim(name));
    if (strlen(text) < NAME_LEAST_BYTES || text[strspn(text, DIGITS)] == '\0' ||
        is_listed(span_of(text), common_names) || names->count == NAMES_MAX)
        return;
    for (size_t i = 0; i < names->count; i++)
        if (span_equals_ignoring_case(span_of(text), names->items[i]))
            return;
    strings_add(names, text);
}

struct privacy privacy_of_machine(void)
{
    struct privacy privacy = {0};
    struct strings users = {0};
    char host[256];

    system_user_names(&users);
    for (size_t i = 0; i < users.count; i++)
        privacy_add(&privacy, PRIVATE_USER, span_of(users.items[i]));
    strings_free(&users);
    system_host_name(host, sizeof host);
    privacy_add(&privacy, PRIVATE_HOST, (struct span){host, strcspn(host, ".")});
    return privacy;
}

void privacy_learn_users(struct privacy *privacy, const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "/\\")) != NULL;) {
        const struct span folder = {at + 1, strcspn(at + 1, "/\\")};

        at = folder.text + folder.length;
        if (*at == '\0' || !is_listed(folder, "home users"))
            continue;

        /* Only a separator shows that a name with a blank in it has ended. */
        const size_t length = strcspn(at + 1, "/\\:;,()'\"");
        privacy_add(privacy, PRIVATE_USER,
                    (struct span){at + 1, is_separator(at[1 + length])
                                              ? length
                                              : MIN(length, strcspn(at + 1, " ."))});
    }
}

void privacy_free(struct privacy *privacy)
{
    for (enum private_kind kind = 0; kind < PRIVATE_KIND_COUNT; kind++)
        strings_free(&privacy->names[kind]);
}

/* A log's name may be its path without the first slash, or with many folders left in it. */
static bool starts_relative_path(const char *at)
{
    const size_t first = strcspn(at, "/ "), word = strcspn(at, " ");
    size_t slashes = 0, names = 0;

    for (size_t i = 0; i < word; i++) {
        slashes += at[i] == '/';
        names += at[i] == '/' && !is_digit(at[i + 1]);
    }
    /* "RX 470/480/570/580" is a card. */
    return (slashes >= RELATIVE_SLASHES_LEAST && names >= 2) ||
           (slashes >= 2 && is_listed((struct span){at, first}, top_folders));
}

/* From the root, a drive, a home folder or the working folder. */
static bool starts_path(const char *text, const char *at)
{
    if (at > text && !is_one_of(at[-1], " \"'`([{<=:,;"))
        return false;
    if (is_letter(at[0]) && at[1] == ':')
        return is_separator(at[2]);
    if (is_alphanumeric(*at))
        return strcspn(at, ":=( ") > strcspn(at, "/") && starts_relative_path(at);

    const char *root = at + (*at == '~' ? 1 : MIN(strspn(at, "."), 2));
    return is_separator(root[0]) && root[1] != '\0' && root[1] != ' ';
}

/* A folder's name may have blanks, so a path goes on to the last separator of its clause. */
static size_t path_length(const char *text, const char *start)
{
    const char *end = start;

    for (const char *at = start; *at != '\0' && *at != '"'; at++) {
        if (*at == ' ' &&
            (is_one_of(at[-1], ":;,") || is_separator(at[1]) || starts_path(text, at + 1)))
            break;
        if (is_separator(*at))
            end = at + 1;
    }

    const char *name = end;
    end += strcspn(end, " \"");
    while (end > name && is_one_of(end[-1], ".,;:)]}>'`"))
        end--;
    return (size_t)(end - start);
}

/* The name before an end of a path, with any separators at that end passed over. */
static struct span name_before(struct span path)
{
    size_t start = 0;

    while (path.length > 0 && is_separator(path.text[path.length - 1]))
        path.length--;
    for (size_t i = 0; i < path.length; i++)
        if (is_separator(path.text[i]))
            start = i + 1;
    return span_after(path, start);
}

struct span privacy_last_name(struct span path)
{
    const struct span last = name_before(path);
    const struct span folder =
        name_before((struct span){path.text, (size_t)(last.text - path.text)});

    return is_listed(folder, "home users") && !span_contains(last, ".") ? span_of("") : last;
}

static size_t label_length(const char *at)
{
    size_t length = 0;

    while (is_alphanumeric(at[length]) || is_one_of(at[length], "-_") ||
           (at[length] == '.' && length > 0 && is_alphanumeric(at[length + 1])))
        length++;
    return length;
}

static size_t ipv4_length(const char *start)
{
    const char *at = start;

    if (!is_digit(*at) || strtol(at, NULL, 10) < IPV4_FIRST_LEAST)
        return 0;
    for (int part = 0; part < 4; part++) {
        const size_t digits = strspn(at, DIGITS);

        if (digits == 0 || digits > 3 || strtol(at, NULL, 10) > 255 ||
            (part < 3 && at[digits] != '.'))
            return 0;
        at += digits + (part < 3);
    }
    return at[0] == '.' && is_digit(at[1]) ? 0 : (size_t)(at - start);
}

/* That of a network card has six groups. A time of day has three. */
static size_t ipv6_length(const char *start)
{
    size_t length = strspn(start, HEX_DIGITS ":"), colons = 0;

    if (is_alphanumeric(start[length]))
        return 0;
    if (length >= 2 && start[length - 1] == ':' && start[length - 2] != ':')
        length--;
    for (size_t i = 0; i < length; i++)
        colons += start[i] == ':';
    return colons < length && (colons >= 5 || span_contains((struct span){start, length}, "::"))
               ? length
               : 0;
}

/* A home network may make up a domain of two letters. In capitals, as in "FSR3.AA", they are an
 * abbreviation unless a country has them. */
static bool is_short_domain(struct span last)
{
    if (last.length != 2 || !is_letter(last.text[0]) || !is_letter(last.text[1]) ||
        is_listed(last, file_endings))
        return false;
    return !is_capital(last.text[0]) || is_listed(last, countries);
}

static bool is_domain_name(struct span name)
{
    size_t dot = name.length;

    while (dot > 0 && name.text[dot - 1] != '.')
        dot--;

    const struct span last = span_after(name, dot);
    return dot > 0 && (is_listed(last, domains) || is_short_domain(last));
}

/* A URL, USER@HOST, a number on a network, or a name in a domain. */
static size_t address_length(const char *text, const char *at)
{
    if (at > text && (is_alphanumeric(at[-1]) || (at[-1] == '.' && is_digit(*at))))
        return 0;

    const size_t label = label_length(at);
    if (label > 1 && strncmp(at + label, "://", 3) == 0)
        return strcspn(at, " \")");
    /* "1080p@60" is a display mode. */
    if (label > 0 && at[label] == '@' &&
        (is_letter(at[label + 1]) || ipv4_length(at + label + 1) > 0))
        return label + 1 + label_length(at + label + 1);
    if (is_domain_name((struct span){at, label}))
        return label;
    return MAX(ipv4_length(at), ipv6_length(at));
}

/* Words also begin and end at a capital, as in "AliceSave". */
static bool is_word_break(const char *text, const char *at)
{
    return at == text || !is_letter(at[-1]) || !is_letter(at[0]) ||
           (is_capital(at[0]) && !is_capital(at[-1]));
}

static size_t name_length(const struct privacy *privacy, enum private_kind kind, const char *text,
                          const char *at)
{
    const struct strings *names = &privacy->names[kind];
    size_t longest = 0;

    for (size_t i = 0; i < names->count; i++) {
        if (to_lower(names->items[i][0]) != to_lower(*at))
            continue;

        const struct span name = span_of(names->items[i]);
        if (has_same_letters(at, name) &&
            ((kind != PRIVATE_PROGRAM && name.length >= EMBEDDED_LEAST_BYTES) ||
             (is_word_break(text, at) && is_word_break(text, at + name.length))))
            longest = MAX(longest, name.length);
    }
    return longest;
}

struct private_part privacy_find(const struct privacy *privacy, const char *text, size_t offset)
{
    const char *at = text + offset;

    for (; *at != '\0'; at++) {
        struct private_part part = {PRIVATE_ADDRESS, {at, address_length(text, at)}};

        if (starts_path(text, at))
            return (struct private_part){PRIVATE_PATH, {at, path_length(text, at)}};
        for (enum private_kind kind = PRIVATE_USER; kind < PRIVATE_KIND_COUNT; kind++) {
            const size_t length = name_length(privacy, kind, text, at);

            if (length > part.text.length)
                part = (struct private_part){kind, {at, length}};
        }
        if (part.text.length > 0)
            return part;
    }
    return (struct private_part){PRIVATE_NOTHING, {at, 0}};
}

size_t privacy_kernel_length(const char *version)
{
    size_t kept = 0;

    for (size_t at = 0; version[at] != '\0';) {
        size_t letters = 0;

        while (is_letter(version[at + letters]))
            letters++;
        if (letters > 0 ? !is_listed((struct span){version + at, letters}, kernel_words)
                        : !is_one_of(version[at], DIGITS " .-_+"))
            return kept;
        at += MAX(letters, 1);
        if (is_alphanumeric(version[at - 1]) || version[at] == '\0')
            kept = at;
    }
    return kept;
}
