#include "builder/edge_layout.h"

static unsigned bits_for(uint64_t count) {
    return gk_bit_width(count ? count - 1 : 0);
}

gk_edge_layout gk_edge_layout_choose(uint64_t vertices, size_t types, size_t buckets,
                                     size_t word_bits) {
    unsigned id_bits = bits_for(vertices);
    unsigned type_bits = bits_for(types);
    bool fits = 2 * id_bits + type_bits <= word_bits;
    unsigned neighbour_bits = fits ? id_bits : 0;
    uint64_t last = vertices ? vertices - 1 : 0;
    unsigned shift = 0;
    while (last >> shift >= buckets)
        shift++;
    return (gk_edge_layout){.vertex_shift = type_bits + neighbour_bits,
                            .type_shift = neighbour_bits,
                            .type_mask = ((uint64_t)1 << type_bits) - 1,
                            .neighbour_mask = ((uint64_t)1 << neighbour_bits) - 1,
                            .key_size = sizeof(uint64_t) + (fits ? 0 : gk_number_size(vertices)),
                            .bucket_shift = type_bits + neighbour_bits + shift,
                            .buckets = (last >> shift) + 1};
}
