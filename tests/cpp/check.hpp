// What the C++ tests share. They print nothing unless they fail.
#ifndef CHECK_HPP
#define CHECK_HPP

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <zekit.hpp>

#define CHECK(...) require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
// The statement throws a zekit::Error with this status, whose message contains `words`.
#define FAILS(status, words, ...) CHECK(fails(status, words, [&] { (void)(__VA_ARGS__); }))
#define INVALID(words, ...) FAILS(ZEKIT_INVALID_ARGUMENT, words, __VA_ARGS__)

// Defines a test, which runs before main() returns.
#define TEST(name)                                                                                 \
    static void name();                                                                            \
    static const bool name##_is_listed = (tests().push_back(name), true);                          \
    static void name()

using Doubles = std::vector<double>;
using Floats = std::vector<float>;
using Words = std::vector<std::uint32_t>;

inline std::vector<void (*)()> &tests() {
    static std::vector<void (*)()> all;
    return all;
}

inline void require(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    std::_Exit(1);
}

template <class F> bool fails(zekit_status status, std::string_view words, F statement) {
    try {
        statement();
    } catch (const zekit::Error &error) {
        const std::string_view message = error.what();
        if (error.status() == status && message.find(words) != message.npos) return true;
        std::fprintf(stderr, "status %d: %s\n", error.status(), error.what());
    }
    return false;
}

// No standard exception, so only the very object that was thrown can be caught as one.
struct Oops {
    int number;
};

template <class F> int number_thrown_by(F statement) {
    try {
        statement();
    } catch (const Oops &oops) {
        return oops.number;
    }
    return 0;
}

inline bool near(double a, double b) {
    return std::abs(a - b) <= 1e-6 * std::abs(b);
}

#endif
