// Runs every test in the locale that the environment names.
#include <locale>

#include "check.hpp"

int main(int count, char **arguments) {
    std::locale::global(std::locale(""));
    if (count > 1)
        CHECK(std::use_facet<std::numpunct<char>>(std::locale()).decimal_point() == *arguments[1]);
    CHECK(!tests().empty());
    for (const auto test : tests()) test();
}
