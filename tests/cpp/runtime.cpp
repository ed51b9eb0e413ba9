#include <algorithm>
#include <array>
#include <fstream>

#include "check.hpp"

using namespace zekit;
using namespace std::literals;

static_assert(!std::is_copy_constructible_v<Buffer<float>>);
static_assert(std::is_nothrow_move_constructible_v<Optimizer>);
static_assert(std::ranges::contiguous_range<View<float>>);

template <class From>
concept Queues = requires(Queue queue, Buffer<float> to) { queue.write(to, std::declval<From>()); };
static_assert(Queues<Floats &> && Queues<std::span<float>> && !Queues<Floats> &&
              !Queues<Doubles &>);

static Kernel axpy() {
    return {"size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y"};
}

TEST(a_buffer_of_another_type_than_its_parameter_is_refused) {
    const Buffer<double> doubles(4);
    INVALID("`x` must hold f32, not f64", axpy().set("x", doubles));
    INVALID("argument 2 must hold f32, not f64", axpy().set_all(4, 1.0, doubles.slice()));
    INVALID("f32, not another type", axpy().set("x", Buffer<short>(4)));
    INVALID("f32, not i32", catalog::load("fitness_eval").set(0, Buffer<int>(4)));
    INVALID("not a buffer", axpy().set("a", doubles));
    Buffer<std::array<float, 2>> pairs(1);
    pairs.fill({1, 2});
    Buffer<float> y(2);
    axpy().set("x", Buffer<std::byte>(8)).set_all(2, 3.0, pairs, y).run();
    CHECK(y.read() == Floats{3, 6});
}

TEST(devices_are_listed_and_described) {
    CHECK(version().starts_with(std::to_string(ZEKIT_MAJOR) + '.'));
    CHECK(std::ranges::count(devices(), "cpu:0", &DeviceInfo::selector) == 1 &&
          routes().size() >= devices().size());
    CHECK(gpu_available() || !missing_backends().front().reason.empty());
    const Device cpu = Device::cpu(1);
    CHECK(cpu.number("compute_units") == 1 && cpu.text("kind") == "cpu");
    CHECK(cpu.is_reproducible() && !cpu.takes("ptx") && !cpu.native().context);
    CHECK(!cpu.text("spirv_version") &&
          Device("cpu:0 and more"sv.substr(0, 5)).name() == cpu.name());
    CHECK(Device::with({.f64 = true}).number("f64") == 1);
    INVALID("abacus", Device::wrap("abacus", {}));
    INVALID("NUL", Device("cpu\0:7"s));
}

TEST(a_spent_object_is_an_error_and_not_the_default) {
    Device device;
    const Device moved = std::move(device);
    CHECK(moved && !device);
    FAILS(ZEKIT_INVALID_HANDLE, "moved", Buffer<float>(1, "device", device));
    Queue queue;
    queue.close();
    queue.close();
    FAILS(ZEKIT_INVALID_HANDLE, "closed", queue.finish());
    Workspace workspace;
    workspace.close();
    FAILS(ZEKIT_INVALID_HANDLE, "closed", sum(Floats{1}, workspace));

    Buffer<float> buffer(8, "shared");
    auto view = buffer.map();
    view.close();
    FAILS(ZEKIT_INVALID_HANDLE, "closed", view[0]);
    const Slice<float> slice = buffer;
    buffer = Buffer<float>(8);
    FAILS(ZEKIT_INVALID_HANDLE, "", slice.read());
}

TEST(objects_end_in_any_order) {
    std::array order{0, 1, 2, 3};
    do {
        Device device;
        Buffer<float> buffer(4, "shared", device);
        Kernel kernel("size n, f32 x[n]", "x = i", device);
        Queue queue(device);
        const auto view = buffer.map();
        const Event done = queue.launch(kernel.set_all(4, buffer), timed);
        const std::function<void()> close[] = {[&] { device.close(); }, [&] { buffer.close(); },
                                               [&] { kernel.close(); }, [&] { queue.close(); }};
        for (const int which : order) close[which]();
        done.wait();
        CHECK(std::ranges::equal(view, Floats{0, 1, 2, 3}));
    } while (std::ranges::next_permutation(order).found);
}

TEST(buffers_count_in_elements) {
    auto buffer = Buffer<std::uint32_t>::upload({1, 2, 3, 4});
    buffer.slice(1, 2).fill(9);
    buffer.slice(0, 1).copy_to(buffer.slice(3, 1));
    CHECK(buffer.read() == Words{1, 9, 9, 1} && buffer.slice(2, 2).slice(1, 1).read() == Words{1});
    CHECK(buffer.slice(4, 0).read().empty());
    INVALID("not within 4", buffer.slice(3, SIZE_MAX));
    INVALID("has 2 elements, and needs 4", buffer.write({1, 2}));
    INVALID("too large", Buffer<double>(SIZE_MAX / 4));

    alignas(64) float mine[2] = {};
    auto wrapped = Buffer<float>::wrap(mine, 2, Device::cpu());
    wrapped.fill(5);
    CHECK(wrapped.size() == 2 && wrapped.native() == mine && mine[1] == 5);
}

TEST(arguments_go_by_name_or_index) {
    auto x = Buffer<float>::upload({1, 2}), y = Buffer<float>::upload({10, 10});
    Kernel kernel = axpy();
    kernel.set(0, 2).set("a"s, 0.5).set("x", x).set(3, y.slice()).run();
    kernel.clone().set("a", Bytes{2.0f}).set(0, Bytes{std::uint64_t{1}}).run();
    CHECK(y.read() == Floats{12.5, 11} && kernel.parameters()[2].name == "x");
    INVALID("`a`", kernel.set("a", Local{64}).run());
    INVALID("shape", kernel.set_items(2));
    FAILS(ZEKIT_INVALID_FORMULA, "^", Kernel("size n", "n +"));
}

TEST(queues_and_recordings_keep_their_order) {
    Buffer<float> x(2), y(2);
    Kernel kernel = axpy();
    kernel.set_all(2, 2.0f, x, y);
    Recording recording;
    recording.fill(y, 1);
    recording.launch(kernel);
    recording.copy(y, x);

    Queue queue;
    Floats numbers{1, 2};
    queue.write(x, numbers);
    queue.replay(recording);
    CHECK(queue.replay(recording, timed).duration() >= 0s);
    Queue::defaults().wait_for(queue.mark());
    queue.fill(y, 0);
    queue.copy(x.slice(1, 1), y.slice(0, 1));
    CHECK(queue.read(y, numbers, timed).wait_for(1min) && queue.finish_within(1min));
    CHECK(numbers == Floats{11, 0});

    Kernel gather("size n, f32 x[n], f32 y[n]", "y = x[i + 1]");
    queue.launch(gather.set_all(2, x, y));
    INVALID("range", gather.check_indices());
}

TEST(the_catalog_loads_by_name_bytes_and_file) {
    const auto entries = catalog::entries();
    const auto entry = std::ranges::find(entries, "rosenbrock", &catalog::Entry::name);
    CHECK(entry->arguments[0].name == "points" && entry->arguments[0].direction == "in");
    CHECK(!catalog::load("rosenbrock").origin().step.empty());

    const auto code = catalog::spirv("rosenbrock");
    const std::filesystem::path path = u8"tal\u00f3n.spv";
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char *>(code.data()), std::ssize(code));
    CHECK(Module::load(path).kernel_names() == std::vector{"rosenbrock"s});
    CHECK(catalog::load_file("rosenbrock", path).parameters().size() == 4);
    std::filesystem::remove(path);

    Buffer<float> value(1);
    Module({}, code).kernel("rosenbrock").set_all(Buffer<float>::upload({2, 1}), value, 1, 2).run();
    CHECK(value.read()[0] == 901);
}

TEST(a_module_gets_its_options_and_shape) {
    const Device device;
    if (!device.takes("opencl-c")) return void(std::puts("not run: modules need OpenCL C"));
    const char source[] = "kernel void number(global uint *x, local uint *tile, ulong top) {"
                          "    tile[get_local_id(0)] = get_local_id(0) + FIRST + (top >> 63);"
                          "    x[get_global_id(0)] = tile[get_local_id(0)];"
                          "}";
    const Module module("opencl-c", source, {device, BuildOptions().set_flags("-DFIRST=4")});
    Buffer<std::uint32_t> x(4);
    Kernel kernel = module.kernel("number");
    Queue own(device), wrapped = Queue::wrap(own.native(), device);
    wrapped.launch(kernel.set_all(x, Local{8}, UINT64_MAX).set_items(4).set_group_size(2));
    CHECK(x.read() == Words{5, 6, 5, 6} && kernel.group_limits().most >= 2);
}

TEST(the_log_lets_go_of_its_callback) {
    const auto lines = std::make_shared<int>();
    set_log_callback([lines](const LogMessage &line) noexcept { *lines += !line.text.empty(); });
    set_log_level("trace");
    catalog::load("ackley");
    set_log_level("off");
    CHECK(*lines > 0 && lines.use_count() == 2);
    remove_log_callback();
    CHECK(lines.use_count() == 1);
}
