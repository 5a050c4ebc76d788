#include "tui/styles.h"

#include "os/system.h"

/* Middle tones, which show on light and dark alike. Blue against orange suits colour-blind eyes. */
const struct style_info style_info[STYLE_COUNT] = {
    [STYLE_PLAIN] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR},
    [STYLE_LABEL] = {.of_256 = 244, .of_8 = OWN_COLOUR, .is_dim = true},
    [STYLE_VALUE] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR, .is_bold = true},
    [STYLE_BORDER] = {.of_256 = 242, .of_8 = OWN_COLOUR, .is_dim = true},
    [STYLE_ACCENT] = {.of_256 = 33, .of_8 = BASIC_CYAN, .is_bold = true},
    [STYLE_GOOD] = {.of_256 = 36, .of_8 = BASIC_GREEN, .is_bold = true},
    [STYLE_WARN] = {.of_256 = 166, .of_8 = BASIC_MAGENTA, .is_bold = true},
    [STYLE_BAD] = {.of_256 = 197, .of_8 = BASIC_RED, .is_bold = true},
    [STYLE_SELECTED] = {.of_256 = OWN_COLOUR, .of_8 = OWN_COLOUR, .is_reversed = true},
    [STYLE_GRAPH] = {.of_256 = 26, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 1] = {.of_256 = 32, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 2] = {.of_256 = 38, .of_8 = BASIC_CYAN},
    [STYLE_GRAPH + 3] = {.of_256 = 37, .of_8 = BASIC_CYAN},
};

bool styles_may_have_colour(void)
{
    return system_variable("NO_COLOR")[0] == '\0';
}
