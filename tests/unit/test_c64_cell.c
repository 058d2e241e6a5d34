#include "support/support.h"

#include "c64/codegen/cell.h"
#include "c64/model/stencil.h"

// A sum of heats, with four bits for the number of times that it counts each.
typedef uint32_t heat_terms_t;

static heat_terms_t term(int32_t x, uint32_t y) {
    return 1U << 4 * ((uint32_t)(1 + x) + 4 * y);
}

static heat_terms_t stencil_terms(const stencil_t *stencil, uint8_t lean, int32_t x) {
    heat_terms_t terms = 0;
    for (uint32_t dy = 0; dy <= 1; dy++)
        for (int32_t dx = -STENCIL_REACH; dx <= STENCIL_REACH; dx++)
            terms += stencil_weight(stencil, lean, dx, dy) * term(x + dx, dy);
    return terms;
}

// Follows the code of the cell in column x as far as its sum. `index` is X where it indexes, and `saved` is
// X where it holds heats.
static heat_terms_t code_terms(cell_sum_t sum, int32_t x, int32_t index, heat_terms_t *saved) {
    cell_template_t code;
    assert_true(cell_template((cell_shape_t){.sum = (uint8_t)sum}, 0, &code));
    heat_terms_t a = 0;
    for (const cell_instruction_t *at = code.instructions; at->mnemonic != TAY; at++) {
        const cell_hole_t hole = at->operand.hole;
        const int32_t dx = (int32_t)hole - HOLE_BELOW + (at->mode == MODE_ABS_X ? index : 0);
        switch (at->mnemonic) {
        case LDA: a = hole == HOLE_SELF ? term(x, 0) : term(x + dx, 1); break;
        case ADC: a += hole == HOLE_SELF ? term(x, 0) : term(x + dx, 1); break;
        case ASL: a *= 2; break;
        case TAX: *saved = a; break;
        case TXA: a = *saved; break;
        default: fail();
        }
    }
    return a;
}

static void every_form_of_the_sum_is_its_stencil(void **state) {
    (void)state;
    heat_terms_t saved = 0;
    for (uint8_t lean = 0; lean < (uint8_t)STENCIL_LEANS; lean++) {
        assert_int_equal(code_terms(SUM_LISTING_WAVE, 0, lean, &saved),
                         stencil_terms(&stencil_wave, lean, 0));
        assert_int_equal(code_terms(SUM_WAVE, 0, 2 * lean, &saved), stencil_terms(&stencil_wave, lean, 0));
    }
    assert_int_equal(code_terms(SUM_LISTING, 0, 0, &saved), stencil_terms(&stencil_straight, 0, 0));
    assert_int_equal(code_terms(SUM_STRAIGHT, 0, 0, &saved), stencil_terms(&stencil_straight, 0, 0));
    assert_int_equal(code_terms(SUM_PAIR_FIRST, 0, 0, &saved), stencil_terms(&stencil_straight, 0, 0));
    assert_int_equal(code_terms(SUM_PAIR_SECOND, 1, 0, &saved), stencil_terms(&stencil_straight, 0, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_form_of_the_sum_is_its_stencil)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
