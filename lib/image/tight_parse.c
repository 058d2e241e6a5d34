#include "image/tight_parse.h"

#include "base/clones.h"

// A byte's candidates are the nearest places that start with the same so many bytes.
static const uint8_t key_sizes[] = {5, 10};
enum { KEYS = COUNT_OF(key_sizes), LONG_KEY = KEYS - 1, HASH_BITS = 15 };

// Nothing is looked for inside a long match, until near its end. A run is one that repeats soon.
enum { LONG_MATCH = 2 * COMPARED_BYTES, LONG_MATCH_TAIL = 16, MAX_RUN_DISTANCE = 16 };

// Each piece is priced by the tokens before it, and the first by rehearsals.
enum { RECENT_TOKENS = 8192, REHEARSALS = 2 };

enum { BIT_PRICE = 16, IMPOSSIBLE = 30000 };

// Past the near ones, each FAR_STEP distances in a row have one symbol.
enum { NEAR_DISTANCES = 256, FAR_STEP = 128 };

// A match under the cost of the way through it to the end of the piece, so that the least is the cheapest,
// and then the nearest.
typedef uint64_t ranked_match_t;

typedef struct {
    uint16_t literals[LITERAL_SYMBOLS], lengths[MAX_MATCH + 1];
    uint16_t distances[NEAR_DISTANCES + MAX_DISTANCE / FAR_STEP]; // by distance_slot
    ranked_match_t growth[MAX_MATCH + 1]; // by length, what starting a byte earlier adds
} token_prices_t;

// The bytes after the first of a long match that were not searched.
typedef struct {
    uint32_t first, end, match_end;
} skipped_bytes_t;

struct tight_parser {
    const uint8_t *input;
    uint32_t input_size;
    uint16_t latest[KEYS][1 << HASH_BITS]; // by hash, the low bits of where it last was
    block_counts_t recent;                 // halved whenever they pass RECENT_TOKENS
    uint32_t recent_tokens;
    token_prices_t prices;

    uint32_t start, size; // of the piece
    deflate_token_t matches[TIGHT_PIECE_BYTES][KEYS];
    skipped_bytes_t skips[TIGHT_PIECE_BYTES / (LONG_MATCH - LONG_MATCH_TAIL)];
    uint32_t costs[TIGHT_PIECE_BYTES + 1]; // of the cheapest way from each byte to the end of the piece
    deflate_token_t choices[TIGHT_PIECE_BYTES];
};

tight_parser_t *tight_parser_create(arena_t *arena) {
    return ARENA_NEW(arena, tight_parser_t, 1);
}

static inline ranked_match_t rank_match(uint32_t cost, deflate_token_t match) {
    return (uint64_t)cost << 32 | (uint32_t)match.distance << 16 | match.length;
}

static inline uint32_t cost_of(ranked_match_t ranked) {
    return (uint32_t)(ranked >> 32);
}

static inline deflate_token_t match_of(ranked_match_t ranked) {
    return (deflate_token_t){(uint16_t)ranked, (uint16_t)(ranked >> 16)};
}

static inline uint32_t distance_slot(uint32_t distance) {
    return MIN(distance - 1, NEAR_DISTANCES + (distance - 1) / FAR_STEP);
}

static void price_symbols(const uint32_t *counts, size_t symbols, uint16_t *prices) {
    uint32_t total = 0;
    for (size_t i = 0; i < symbols; i++)
        total += 4 * counts[i] + 1;
    for (size_t i = 0; i < symbols; i++) {
        const uint32_t bits = fixed_log2(total) - fixed_log2(4 * counts[i] + 1);
        prices[i] = (uint16_t)(MAX(bits, FIXED_BIT) * BIT_PRICE / FIXED_BIT);
    }
}

static void set_prices(token_prices_t *prices, const block_counts_t *counts) {
    price_symbols(counts->literals, LITERAL_SYMBOLS, prices->literals);
    for (uint32_t length = 0; length < MIN_MATCH; length++)
        prices->lengths[length] = IMPOSSIBLE;
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
        const coded_number_t coded = code_length(length);
        prices->lengths[length] = (uint16_t)(prices->literals[coded.symbol] + BIT_PRICE * coded.extra.count);
    }
    for (uint32_t length = 0; length < MAX_MATCH; length++)
        prices->growth[length] = rank_match((uint32_t)(prices->lengths[length + 1] - prices->lengths[length]),
                                            (deflate_token_t){1, 0});
    prices->growth[MAX_MATCH] = rank_match(IMPOSSIBLE, (deflate_token_t){0});
    uint16_t symbols[DISTANCE_SYMBOLS];
    price_symbols(counts->distances, DISTANCE_SYMBOLS, symbols);
    for (uint32_t distance = 1; distance <= MAX_DISTANCE;
         distance += distance < 2 * NEAR_DISTANCES ? 1 : FAR_STEP) {
        const coded_number_t coded = code_distance(distance);
        prices->distances[distance_slot(distance)] =
            (uint16_t)(symbols[coded.symbol] + BIT_PRICE * coded.extra.count);
    }
}

// Notes a place under a key. Returns how far back the last one was, or any distance if that is too far.
static inline uint32_t note_place(tight_parser_t *parser, size_t key, const uint8_t *bytes, uint32_t at) {
    uint64_t hash = 0;
#pragma GCC unroll 2
    for (uint32_t done = 0; done < key_sizes[key]; done += 8)
        hash = (hash + (word_at(bytes + done) << (64 - 8 * MIN(key_sizes[key] - done, 8)))) *
               0x9E3779B97F4A7C15U;
    uint16_t *latest = &parser->latest[key][hash >> (64 - HASH_BITS)];
    const uint32_t distance = (at - *latest - 1) % MAX_DISTANCE + 1;
    *latest = (uint16_t)at;
    return MIN(distance, at);
}

static inline uint32_t match_length(const uint8_t *next, uint32_t distance, uint32_t most) {
    uint32_t length = 0, same = COMPARED_BYTES;
    for (; same == COMPARED_BYTES && length < most; length += same)
        same = same_bytes(next + length, distance);
    return MIN(length, most);
}

static inline skipped_bytes_t follow_long_match(tight_parser_t *parser, uint32_t at) {
    const uint8_t *const bytes = parser->input + parser->start;
    deflate_token_t *match = &parser->matches[at][LONG_KEY];
    // A far match is followed for one token only, since a nearer one may take over.
    const bool is_run = match->distance <= MAX_RUN_DISTANCE;
    const uint32_t most = parser->size - at,
                   length = match_length(bytes + at, match->distance, is_run ? most : MIN(most, MAX_MATCH));
    match->length = (uint16_t)MIN(length, MAX_MATCH);
    const skipped_bytes_t skip = {at + 1, at + length - (is_run || length < MAX_MATCH ? LONG_MATCH_TAIL : 0),
                                  at + length};
    // A run's last round stands for them all.
    for (at = skip.end - MIN(match->distance, skip.end - skip.first); at < skip.end; at++)
        note_place(parser, LONG_KEY, bytes + at, parser->start + at);
    return skip;
}

// Returns the length of the long key's match.
static inline uint32_t measure_matches(const uint8_t *next, uint32_t most, deflate_token_t matches[KEYS]) {
    uint32_t length = 0;
#pragma GCC unroll 2
    for (size_t key = 0; key < KEYS; key++) {
        const uint32_t distance = matches[key].distance;
        length = same_bytes(next, distance);
        if (key == LONG_KEY)
            length += same_bytes(next + COMPARED_BYTES, distance) & -(length / COMPARED_BYTES);
        length = MIN(length, most);
        matches[key].length = (uint16_t)length;
    }
    return length;
}

// Returns the number of skips. Places are looked up a few ahead, so that their loads overlap, but never past
// where a skip could end.
CLONED static size_t search_piece(tight_parser_t *parser) {
    const uint32_t start = parser->start, size = parser->size;
    const uint8_t *const bytes = parser->input + start;
    size_t skips = 0;
    for (uint32_t at = start == 0; at < size;) {
        const uint32_t end = MIN(at + LONG_MATCH - LONG_MATCH_TAIL, size);
        for (uint32_t ahead = at; ahead < end; ahead++)
#pragma GCC unroll 2
            for (size_t key = 0; key < KEYS; key++)
                parser->matches[ahead][key].distance =
                    (uint16_t)note_place(parser, key, bytes + ahead, start + ahead);
        while (at < end && measure_matches(bytes + at, size - at, parser->matches[at]) < LONG_MATCH)
            at++;
        if (at == end)
            continue;
        parser->skips[skips] = follow_long_match(parser, at);
        at = parser->skips[skips++].end;
    }
    return skips;
}

static inline ranked_match_t price_match(const tight_parser_t *parser, uint32_t at, deflate_token_t match) {
    return rank_match(parser->prices.lengths[match.length] +
                          parser->prices.distances[distance_slot(match.distance)] +
                          parser->costs[at + match.length],
                      match);
}

// The match of the byte after `at`, started at `at`; the dearest of all if it does not hold there.
static inline ranked_match_t grow_match(const token_prices_t *prices, const uint8_t *input, size_t at,
                                        ranked_match_t next) {
    const deflate_token_t match = match_of(next);
    const bool holds = (match.distance <= at) & (input[at] == *(input + at - match.distance));
    return (next + prices->growth[match.length]) | ((uint64_t)holds - 1);
}

// These two take the best match of the byte after their last, and return that of their first.

static inline ranked_match_t choose_searched(tight_parser_t *parser, uint32_t first, uint32_t end,
                                             ranked_match_t best) {
    const uint8_t *const input = parser->input;
    const size_t start = parser->start;
    uint32_t cost = parser->costs[end];
    for (uint32_t at = end; at-- > first;) {
        parser->costs[at] = cost; // for a match of no length to lose by
        ranked_match_t own = UINT64_MAX;
#pragma GCC unroll 2
        for (size_t key = 0; key < KEYS; key++) {
            const ranked_match_t match = price_match(parser, at, parser->matches[at][key]);
            own = MIN(own, match);
        }
        const ranked_match_t grown = grow_match(&parser->prices, input, start + at, best);
        best = MIN(grown, own);
        cost += parser->prices.literals[input[start + at]];
        parser->choices[at] = match_of(best & -(uint64_t)(cost_of(best) < cost));
        parser->costs[at] = cost = MIN(cost_of(best), cost);
    }
    return best;
}

static inline ranked_match_t choose_skipped(tight_parser_t *restrict parser, skipped_bytes_t skip,
                                            ranked_match_t next) {
    const token_prices_t *prices = &parser->prices;
    const uint16_t distance = parser->matches[skip.first - 1][LONG_KEY].distance;
    const uint32_t price = prices->distances[distance_slot(distance)];
    const size_t end = skip.match_end, last_token = MAX(end, skip.first + MAX_MATCH) - MAX_MATCH;
    const uint32_t rest = price + parser->costs[end], longest = price + prices->lengths[MAX_MATCH];
    for (size_t at = last_token; at < skip.end; at++) {
        parser->costs[at] = rest + prices->lengths[end - at];
        parser->choices[at] = (deflate_token_t){(uint16_t)(end - at), distance};
    }
    for (size_t at = last_token; at-- > skip.first;) {
        parser->costs[at] = longest + parser->costs[at + MAX_MATCH];
        parser->choices[at] = (deflate_token_t){MAX_MATCH, distance};
    }
    for (size_t at = skip.end;
         at-- > skip.first && match_of(next).distance != distance && match_of(next).length < MAX_MATCH;) {
        next = grow_match(prices, parser->input, parser->start + at, next);
        if (cost_of(next) >= parser->costs[at])
            break;
        parser->costs[at] = cost_of(next);
        parser->choices[at] = match_of(next);
    }
    return rank_match(parser->costs[skip.first], parser->choices[skip.first]);
}

// Works from the end of the piece.
CLONED static void choose_tokens(tight_parser_t *parser, size_t skips) {
    uint32_t end = parser->size;
    parser->costs[end] = 0;
    ranked_match_t next = price_match(parser, end, (deflate_token_t){0, 1});
    while (skips-- > 0) {
        next = choose_searched(parser, parser->skips[skips].end, end, next);
        next = choose_skipped(parser, parser->skips[skips], next);
        end = parser->skips[skips].first;
    }
    choose_searched(parser, 0, end, next);
}

static void remember(tight_parser_t *parser, const block_counts_t *counts, uint32_t tokens) {
    block_counts_add(&parser->recent, counts);
    for (parser->recent_tokens += tokens; parser->recent_tokens > RECENT_TOKENS; parser->recent_tokens /= 2) {
        for (size_t i = 0; i < LITERAL_SYMBOLS; i++)
            parser->recent.literals[i] /= 2;
        for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
            parser->recent.distances[i] /= 2;
    }
}

uint32_t tight_parse_piece(tight_parser_t *parser, deflate_token_t *tokens, block_counts_t *counts) {
    parser->size = MIN(parser->input_size - parser->start, TIGHT_PIECE_BYTES);
    set_prices(&parser->prices, &parser->recent);
    choose_tokens(parser, search_piece(parser));
    const uint8_t *const bytes = parser->input + parser->start;
    block_counts_t own = {0};
    uint32_t count = 0;
    for (uint32_t at = 0, size = parser->size; at < size; count++) {
        const deflate_token_t choice = parser->choices[at];
        if (choice.distance) {
            own.literals[code_length(choice.length).symbol]++;
            own.distances[code_distance(choice.distance).symbol]++;
            tokens[count] = choice;
            at += choice.length;
        } else {
            own.literals[bytes[at]]++;
            tokens[count] = (deflate_token_t){bytes[at++], 0};
        }
    }
    parser->start += parser->size;
    remember(parser, &own, count);
    block_counts_add(counts, &own);
    return count;
}

static void rewind_input(tight_parser_t *parser) {
    parser->start = 0;
    memset(parser->latest, 0, sizeof parser->latest);
    for (size_t key = 0; key < KEYS; key++)
        parser->matches[0][key] = (deflate_token_t){0, 1};
}

void tight_parse_begin(tight_parser_t *parser, const uint8_t *bytes, uint32_t size) {
    parser->input = bytes;
    parser->input_size = size;
    parser->recent = (block_counts_t){0};
    parser->recent_tokens = 0;
    rewind_input(parser);
    for (size_t i = 0; i < REHEARSALS; i++) {
        // No token overtakes the choice that it comes from.
        tight_parse_piece(parser, parser->choices, &(block_counts_t){0});
        rewind_input(parser);
    }
}

bool tight_parse_ended(const tight_parser_t *parser) {
    return parser->start == parser->input_size;
}
