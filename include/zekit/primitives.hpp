// Reductions, scans, compaction, histograms, random fills and sorts.
#ifndef ZEKIT_PRIMITIVES_HPP
#define ZEKIT_PRIMITIVES_HPP

#include "workspace.hpp"

namespace zekit {

/// `result` has one element: for "sum", "min" and "max" a value, and for "argmin" and "argmax" a
/// uint64_t.
template <Array A, Array R>
void reduce(const Text &operation, const A &values, R &&result,
            Optional<Workspace> workspace = {}) {
    const char *name = operation;
    const bool is_index = name && std::string_view(name).starts_with("arg");
    const std::string_view needed = is_index ? type_name<std::uint64_t> : detail::type_of<A>;
    if (needed != detail::type_of<R>) detail::refuse("`result` must hold " + std::string(needed));
    const auto in = detail::view(values);
    detail::operate(zekit_reduce, zekit_reduce_buffers, workspace, operation, detail::type_of<A>,
                    in, in.size(), detail::sized("result", result, 1));
}

namespace detail {

template <class Result, HostArray A>
Result reduced(const char *operation, const A &values, Optional<Workspace> workspace) {
    Result result[1];
    zekit::reduce(operation, values, result, workspace);
    return result[0];
}

template <Array F> constexpr const char *flag_type() {
    static_assert(std::integral<ValueOf<F>> && (sizeof(ValueOf<F>) == 1 || sizeof(ValueOf<F>) == 4),
                  "flags are bool, or integers of 8 or 32 bits");
    return sizeof(ValueOf<F>) == 1 ? "u8" : "u32";
}

} // namespace detail

template <HostArray A> ValueOf<A> sum(const A &values, Optional<Workspace> workspace = {}) {
    return detail::reduced<ValueOf<A>>("sum", values, workspace);
}

template <HostArray A> ValueOf<A> minimum(const A &values, Optional<Workspace> workspace = {}) {
    return detail::reduced<ValueOf<A>>("min", values, workspace);
}

template <HostArray A> ValueOf<A> maximum(const A &values, Optional<Workspace> workspace = {}) {
    return detail::reduced<ValueOf<A>>("max", values, workspace);
}

template <HostArray A> std::uint64_t argmin(const A &values, Optional<Workspace> workspace = {}) {
    return detail::reduced<std::uint64_t>("argmin", values, workspace);
}

template <HostArray A> std::uint64_t argmax(const A &values, Optional<Workspace> workspace = {}) {
    return detail::reduced<std::uint64_t>("argmax", values, workspace);
}

/// `prefix` is "inclusive" or "exclusive". `sums` may be `values`.
template <Array A, ArrayOf<ValueOf<A>> S>
void scan(const Text &prefix, const A &values, S &&sums, Optional<Workspace> workspace = {}) {
    const auto in = detail::view(values);
    detail::operate(zekit_scan, zekit_scan_buffers, workspace, prefix, detail::type_of<A>, in,
                    in.size(), detail::sized("sums", sums, in.size()));
}

/// `kept` has room for all the values, and `count` has one element.
template <Array A, Array F, ArrayOf<ValueOf<A>> K, ArrayOf<std::uint64_t> C>
void compact(const A &values, const F &flags, K &&kept, C &&count,
             Optional<Workspace> workspace = {}) {
    const auto in = detail::view(values);
    detail::operate(zekit_compact, zekit_compact_buffers, workspace, detail::type_of<A>, in,
                    detail::flag_type<F>(), detail::sized("flags", flags, in.size()), in.size(),
                    detail::sized("kept", kept, in.size()), detail::sized("count", count, 1));
}

template <HostArray A, HostArray F>
std::vector<ValueOf<A>> compact(const A &values, const F &flags,
                                Optional<Workspace> workspace = {}) {
    std::vector<ValueOf<A>> kept(std::ranges::size(values));
    std::uint64_t count[1];
    zekit::compact(values, flags, kept, count, workspace);
    kept.resize(count[0]);
    return kept;
}

template <Array F, ArrayOf<std::uint32_t> I, ArrayOf<std::uint64_t> C>
void compact_indices(const F &flags, I &&indices, C &&count, Optional<Workspace> workspace = {}) {
    const auto in = detail::view(flags);
    detail::operate(zekit_compact_indices, zekit_compact_indices_buffers, workspace,
                    detail::flag_type<F>(), in, in.size(),
                    detail::sized("indices", indices, in.size()), detail::sized("count", count, 1));
}

/// There is a bin for each of `counts`.
template <Array A, ArrayOf<std::uint64_t> C>
void histogram(const A &values, double low, double high, C &&counts,
               Optional<Workspace> workspace = {}) {
    const auto in = detail::view(values);
    const auto bins = detail::view(counts);
    detail::operate(zekit_histogram, zekit_histogram_buffers, workspace, detail::type_of<A>, in,
                    in.size(), low, high, bins, bins.size());
}

/// A place in a seed's sequence.
struct Stream {
    std::uint64_t seed, position = 0;
};

template <Array A>
void random_uniform(A &&values, double low, double high, Stream stream,
                    Optional<Workspace> workspace = {}) {
    const auto out = detail::view(values);
    detail::operate(zekit_random_uniform, zekit_random_uniform_buffers, workspace,
                    detail::type_of<A>, out, out.size(), low, high, stream.seed, stream.position);
}

template <Array A>
void random_normal(A &&values, double mean, double deviation, Stream stream,
                   Optional<Workspace> workspace = {}) {
    const auto out = detail::view(values);
    detail::operate(zekit_random_normal, zekit_random_normal_buffers, workspace, detail::type_of<A>,
                    out, out.size(), mean, deviation, stream.seed, stream.position);
}

/// Both ends are included.
template <Array A>
void random_integers(A &&values, ValueOf<A> least, ValueOf<A> greatest, Stream stream,
                     Optional<Workspace> workspace = {}) {
    const auto out = detail::view(values);
    const ValueOf<A> range[] = {least, greatest};
    detail::operate(zekit_random_integers, zekit_random_integers_buffers, workspace,
                    detail::type_of<A>, out, out.size(), &range[0], stream.seed, stream.position);
}

struct SortOptions {
    Text order = "ascending";
    Optional<Workspace> workspace = {};
};

template <Array K> void sort(K &&keys, const SortOptions &options = {}) {
    const auto all = detail::view(keys);
    detail::operate(zekit_sort, zekit_sort_buffers, options.workspace, detail::type_of<K>, all,
                    all.size(), options.order);
}

/// The values may be of any plain type with a size and an alignment of 4, or of 8.
template <Array K, Array V> void sort_pairs(K &&keys, V &&values, const SortOptions &options = {}) {
    using Value = ValueOf<V>;
    static_assert(Plain<Value> && (sizeof(Value) == 4 || sizeof(Value) == 8));
    const auto all = detail::view(keys);
    detail::operate(zekit_sort_pairs, zekit_sort_pairs_buffers, options.workspace,
                    detail::type_of<K>, all, sizeof(Value) == 4 ? +"u32" : +"u64",
                    detail::sized("values", values, all.size()), all.size(), options.order);
}

/// `indices` are unsigned, of 32 or 64 bits.
template <Array K, Array I>
void argsort(const K &keys, I &&indices, const SortOptions &options = {}) {
    const auto all = detail::view(keys);
    detail::operate(zekit_argsort, zekit_argsort_buffers, options.workspace, detail::type_of<K>,
                    all, all.size(), options.order, detail::type_of<I>,
                    detail::sized("indices", indices, all.size()));
}

} // namespace zekit

#endif
