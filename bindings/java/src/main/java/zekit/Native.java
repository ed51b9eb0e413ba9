// Generated from include/zekit.h by `make bindings`. Do not edit.

package zekit;

import static java.lang.foreign.ValueLayout.*;

import static zekit.Check.unsigned;
import static zekit.Library.link;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** The C API. See {@link Pinning} before passing a segment that is on the Java heap. */
final class Native {
    private static final Linker.Option PIN = Linker.Option.critical(true);

    static final FunctionDescriptor COLONY_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            JAVA_LONG);

    static final FunctionDescriptor LOG_CALLBACK = FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS,
            ADDRESS, ADDRESS);

    static final FunctionDescriptor NETWORK_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            JAVA_LONG, JAVA_DOUBLE);

    static final FunctionDescriptor BATCH_OBJECTIVE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS);

    static final FunctionDescriptor BATCH_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);

    static final FunctionDescriptor POINT_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);

    static final FunctionDescriptor DEVICE_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    static final FunctionDescriptor PROGRESS_CALLBACK = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
            JAVA_LONG);

    private Native() {}

    static String zekit_version() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(ADDRESS);
            static final MethodHandle CALL = link("zekit_version", TYPE);
        }
        try {
            return Frame.text((MemorySegment) Plain.CALL.invokeExact());
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_algorithm_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_algorithm_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_algorithm_info(long index, MemorySegment name, MemorySegment description) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_algorithm_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), name, description));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_option_count(long algorithm) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_option_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(unsigned(algorithm, "algorithm"),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_option_info(long algorithm, long index, MemorySegment name,
            MemorySegment description, MemorySegment values, MemorySegment default_value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_option_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(algorithm, "algorithm"),
                    unsigned(index, "index"), name, description, values, default_value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_optimizer_ask(Resource optimizer, MemorySegment ids, long capacity,
            MemorySegment points, long points_length, MemorySegment count, MemorySegment stop) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_ask", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), ids,
                    unsigned(capacity, "capacity"), points,
                    unsigned(points_length, "points_length"), count, stop));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_tell(Resource optimizer, MemorySegment ids, long count,
            MemorySegment values, long values_length, MemorySegment constraints,
            long constraints_length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_tell", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), ids,
                    unsigned(count, "count"), values, unsigned(values_length, "values_length"),
                    constraints, unsigned(constraints_length, "constraints_length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_buffer_new(Resource device, long bytes, String placement) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_buffer_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device),
                    unsigned(bytes, "bytes"), frame.in(placement), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_buffer_wrap(Resource device, MemorySegment memory, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_buffer_wrap", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), memory,
                    unsigned(bytes, "bytes"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_buffer_size(Resource buffer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_buffer_size", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static MemorySegment zekit_buffer_native(Resource buffer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_buffer_native", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer), frame.out(0)));
            return frame.asPointer(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_buffer_write(Resource buffer, long offset, MemorySegment data, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_buffer_write", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_buffer_write", Plain.TYPE, PIN);
        }
        try {
            if (data.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer),
                        unsigned(offset, "offset"), data, unsigned(bytes, "bytes")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(buffer),
                        unsigned(offset, "offset"), data, unsigned(bytes, "bytes")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_buffer_read(Resource buffer, long offset, MemorySegment data, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_buffer_read", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_buffer_read", Plain.TYPE, PIN);
        }
        try {
            if (data.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer),
                        unsigned(offset, "offset"), data, unsigned(bytes, "bytes")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(buffer),
                        unsigned(offset, "offset"), data, unsigned(bytes, "bytes")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_buffer_fill(Resource buffer, long offset, long bytes, MemorySegment pattern,
            long pattern_bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_buffer_fill", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer),
                    unsigned(offset, "offset"), unsigned(bytes, "bytes"), pattern,
                    unsigned(pattern_bytes, "pattern_bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_buffer_copy(Resource source, long source_offset, Resource target,
            long target_offset, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_buffer_copy", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(source),
                    unsigned(source_offset, "source_offset"), Resource.handle(target),
                    unsigned(target_offset, "target_offset"), unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(source);
            Reference.reachabilityFence(target);
        }
    }

    static void zekit_buffer_map(Resource buffer, MemorySegment view, MemorySegment address) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_buffer_map", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(buffer), view, address));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_view_free(long view) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_view_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(view));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_buffer_free(long buffer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_buffer_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(buffer));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_catalog_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_catalog_info(long index, MemorySegment name, MemorySegment description,
            MemorySegment equation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), name, description,
                    equation));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_catalog_argument_count(long kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_argument_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(unsigned(kernel, "kernel"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_catalog_argument_info(long kernel, long index, MemorySegment name,
            MemorySegment layout, MemorySegment direction, MemorySegment description) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_argument_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(kernel, "kernel"),
                    unsigned(index, "index"), name, layout, direction, description));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_catalog_spirv(String name, String target, MemorySegment code,
            MemorySegment bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_spirv", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.in(name), frame.in(target), code,
                    bytes));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_catalog_load(Resource device, String name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_load", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(name),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_catalog_load_file(Resource device, String name, String path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_catalog_load_file", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(name),
                    frame.in(path), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_kernel_origin(Resource kernel, MemorySegment step, MemorySegment path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_origin", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), step, path));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_optimizer_save(Resource optimizer, MemorySegment checkpoint,
            MemorySegment data, MemorySegment bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_save", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), checkpoint, data,
                    bytes));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_save_file(Resource optimizer, String path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_save_file", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.in(path)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_restore(Resource optimizer, MemorySegment data, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_restore", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), data,
                    unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_restore_file(Resource optimizer, String path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_restore_file", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.in(path)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_checkpoint_free(long checkpoint) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_checkpoint_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(checkpoint));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_colony_from_points(Resource device, MemorySegment points, long count,
            long dimensions, String metric) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_from_points", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), points,
                    unsigned(count, "count"), unsigned(dimensions, "dimensions"), frame.in(metric),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_colony_from_matrix(Resource device, MemorySegment distances, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_from_matrix", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), distances,
                    unsigned(count, "count"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_colony_set(Resource colony, String name, double value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_colony_set", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), frame.in(name),
                    value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_set_text(Resource colony, String name, String value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_set_text", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), frame.in(name),
                    frame.in(value)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static long zekit_colony_option_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_option_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_colony_option_info(long index, MemorySegment name, MemorySegment description,
            MemorySegment values, MemorySegment default_value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_option_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), name, description,
                    values, default_value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_colony_set_progress_callback(Resource colony, MemorySegment callback,
            MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_set_progress_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), callback,
                    user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_run(Resource colony) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_colony_run", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static String zekit_colony_step(Resource colony) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_step", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_cancel(Resource colony) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_colony_cancel", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_reset(Resource colony) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_colony_reset", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_best(Resource colony, MemorySegment tour, long count,
            MemorySegment length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_best", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), tour,
                    unsigned(count, "count"), length));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_progress(Resource colony, MemorySegment generations,
            MemorySegment evaluations, MemorySegment seconds, MemorySegment fraction,
            MemorySegment best) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_progress", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), generations,
                    evaluations, seconds, fraction, best));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_state(Resource colony, MemorySegment stop, MemorySegment device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_colony_state", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(colony), stop, device));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(colony);
        }
    }

    static void zekit_colony_free(long colony) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_colony_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(colony));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static int zekit_gpu_available() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT);
            static final MethodHandle CALL = link("zekit_gpu_available", TYPE);
        }
        try {
            return (int) Plain.CALL.invokeExact();
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_device_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_device_info(long index, MemorySegment selector, MemorySegment name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), selector, name));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_route_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_route_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_route_info(long index, MemorySegment selector, MemorySegment name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_route_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), selector, name));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_missing_backend_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_missing_backend_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_missing_backend_info(long index, MemorySegment backend, MemorySegment reason)
            {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_missing_backend_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), backend, reason));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_device_open(String selector) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_device_open", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.in(selector), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_device_open_default() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_open_default", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_device_open_for(int f64, long memory) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_INT,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_open_for", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(f64, unsigned(memory, "memory"),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_device_wrap(String backend, MemorySegment native_context,
            MemorySegment native_device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_wrap", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.in(backend), native_context,
                    native_device, frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_device_native(Resource device, MemorySegment native_context,
            MemorySegment native_device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_native", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), native_context,
                    native_device));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static int zekit_device_takes(Resource device, String format) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_takes", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(format),
                    frame.out(0)));
            return frame.asInt(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static int zekit_device_is_reproducible(Resource device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_device_is_reproducible", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.out(0)));
            return frame.asInt(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_device_open_cpu(long threads) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_device_open_cpu", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(unsigned(threads, "threads"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static String zekit_device_text(Resource device, String property) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_text", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(property),
                    frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_device_number(Resource device, String property) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_device_number", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(property),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_device_free(long device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_device_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(device));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_distance_matrix(Resource workspace, String element_type, String metric,
            long dimensions, MemorySegment points, long count, MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_distance_matrix", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_distance_matrix", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_distance_matrix_buffers(Resource workspace, String element_type,
            String metric, long dimensions, Resource points, long points_offset, long count,
            Resource distances, long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_distance_matrix_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(metric), unsigned(dimensions, "dimensions"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(distances);
        }
    }

    static void zekit_condensed_distances(Resource workspace, String element_type, String metric,
            long dimensions, MemorySegment points, long count, MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_condensed_distances", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_condensed_distances", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_condensed_distances_buffers(Resource workspace, String element_type,
            String metric, long dimensions, Resource points, long points_offset, long count,
            Resource distances, long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_condensed_distances_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(metric), unsigned(dimensions, "dimensions"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(distances);
        }
    }

    static void zekit_distances_between(Resource workspace, String element_type, String metric,
            long dimensions, MemorySegment rows, long row_count, MemorySegment columns,
            long column_count, MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_distances_between", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_distances_between", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (rows.isNative() && columns.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), rows, unsigned(row_count, "row_count"),
                        columns, unsigned(column_count, "column_count"), distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), rows, unsigned(row_count, "row_count"),
                        columns, unsigned(column_count, "column_count"), distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_distances_between_buffers(Resource workspace, String element_type,
            String metric, long dimensions, Resource rows, long rows_offset, long row_count,
            Resource columns, long columns_offset, long column_count, Resource distances,
            long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_distances_between_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(metric), unsigned(dimensions, "dimensions"),
                    Resource.handle(rows), unsigned(rows_offset, "rows_offset"),
                    unsigned(row_count, "row_count"), Resource.handle(columns),
                    unsigned(columns_offset, "columns_offset"),
                    unsigned(column_count, "column_count"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(rows);
            Reference.reachabilityFence(columns);
            Reference.reachabilityFence(distances);
        }
    }

    static void zekit_nearest(Resource workspace, String element_type, String metric,
            long dimensions, MemorySegment queries, long query_count, MemorySegment points,
            long count, long k, MemorySegment indices, MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_nearest", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_nearest", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (queries.isNative() && points.isNative() && indices.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), queries,
                        unsigned(query_count, "query_count"), points, unsigned(count, "count"),
                        unsigned(k, "k"), indices, distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), queries,
                        unsigned(query_count, "query_count"), points, unsigned(count, "count"),
                        unsigned(k, "k"), indices, distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_nearest_buffers(Resource workspace, String element_type, String metric,
            long dimensions, Resource queries, long queries_offset, long query_count,
            Resource points, long points_offset, long count, long k, Resource indices,
            long indices_offset, Resource distances, long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nearest_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(metric), unsigned(dimensions, "dimensions"),
                    Resource.handle(queries), unsigned(queries_offset, "queries_offset"),
                    unsigned(query_count, "query_count"), Resource.handle(points),
                    unsigned(points_offset, "points_offset"), unsigned(count, "count"),
                    unsigned(k, "k"), Resource.handle(indices),
                    unsigned(indices_offset, "indices_offset"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(queries);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(indices);
            Reference.reachabilityFence(distances);
        }
    }

    static void zekit_nearest_within(Resource workspace, String element_type, String metric,
            long dimensions, MemorySegment points, long count, long k, MemorySegment indices,
            MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_nearest_within", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_nearest_within", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && indices.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        unsigned(k, "k"), indices, distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(metric),
                        unsigned(dimensions, "dimensions"), points, unsigned(count, "count"),
                        unsigned(k, "k"), indices, distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_nearest_within_buffers(Resource workspace, String element_type, String metric,
            long dimensions, Resource points, long points_offset, long count, long k,
            Resource indices, long indices_offset, Resource distances, long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nearest_within_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(metric), unsigned(dimensions, "dimensions"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), unsigned(k, "k"), Resource.handle(indices),
                    unsigned(indices_offset, "indices_offset"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(indices);
            Reference.reachabilityFence(distances);
        }
    }

    static long zekit_fit_new(Resource device, String model) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(model),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_fit_add_parameter(Resource fit, String name, long length, double lower,
            double upper) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_fit_add_parameter", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name),
                    unsigned(length, "length"), lower, upper));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set_bounds(Resource fit, String name, MemorySegment lower,
            MemorySegment upper, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_set_bounds", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name), lower,
                    upper, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set_start(Resource fit, String name, MemorySegment values, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_set_start", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name), values,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set_data(Resource fit, String name, MemorySegment values, long rows,
            long sets) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_set_data", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_fit_set_data", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name),
                        values, unsigned(rows, "rows"), unsigned(sets, "sets")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(fit), frame.in(name),
                        values, unsigned(rows, "rows"), unsigned(sets, "sets")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set_weights(Resource fit, MemorySegment values, long rows, long sets) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_set_weights", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_fit_set_weights", Plain.TYPE, PIN);
        }
        try {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), values,
                        unsigned(rows, "rows"), unsigned(sets, "sets")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(fit), values,
                        unsigned(rows, "rows"), unsigned(sets, "sets")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set(Resource fit, String name, double value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_fit_set", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name), value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_set_text(Resource fit, String name, String value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_set_text", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), frame.in(name),
                    frame.in(value)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static long zekit_fit_option_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_option_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_fit_option_info(long index, MemorySegment name, MemorySegment description,
            MemorySegment values, MemorySegment default_value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_option_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), name, description,
                    values, default_value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_fit_run(Resource fit) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_run", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_cancel(Resource fit) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_cancel", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_free(long fit) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(fit));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_fit_shape(Resource fit, MemorySegment values, MemorySegment rows,
            MemorySegment sets, MemorySegment predictors) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_shape", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), values, rows, sets,
                    predictors));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_state(Resource fit, MemorySegment device, MemorySegment precision,
            MemorySegment seconds) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_state", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), device, precision,
                    seconds));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_parameters(Resource fit, MemorySegment parameters, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_parameters", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), parameters,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_errors(Resource fit, MemorySegment errors, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_errors", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), errors,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_covariance(Resource fit, MemorySegment covariance, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_covariance", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), covariance,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_flags(Resource fit, MemorySegment flags, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_flags", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), flags,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_outcomes(Resource fit, MemorySegment outcomes, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_outcomes", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), outcomes,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_iterations(Resource fit, MemorySegment iterations, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_iterations", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), iterations,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_rss(Resource fit, MemorySegment rss, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_rss", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), rss,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_residuals(Resource fit, MemorySegment residuals, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_residuals", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), residuals,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static String zekit_fit_predictor(Resource fit, long index) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_fit_predictor", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit),
                    unsigned(index, "index"), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_fit_predict(Resource fit, long set, MemorySegment predictors,
            long predictors_length, MemorySegment values, long rows) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_fit_predict", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(fit), unsigned(set, "set"),
                    predictors, unsigned(predictors_length, "predictors_length"), values,
                    unsigned(rows, "rows")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(fit);
        }
    }

    static void zekit_problem_declare_objectives(Resource problem, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_declare_objectives", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(count, "count")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_maximize_objective(Resource problem, long index, int maximize) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_INT);
            static final MethodHandle CALL = link("zekit_problem_set_maximize_objective", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(index, "index"), maximize));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static long zekit_problem_objective_count(Resource problem) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_objective_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static long zekit_builtin_count() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_builtin_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_builtin_info(long index, MemorySegment name, MemorySegment description) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_builtin_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(unsigned(index, "index"), name, description));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_problem_new_builtin(String name, long dimensions, long objectives) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS,
                    JAVA_LONG, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_new_builtin", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.in(name),
                    unsigned(dimensions, "dimensions"), unsigned(objectives, "objectives"),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_optimizer_front(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_front", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_front_info(Resource front, MemorySegment count, MemorySegment violation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_front_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(front), count, violation));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(front);
        }
    }

    static void zekit_front_read(Resource front, MemorySegment x, long x_length,
            MemorySegment values, long values_length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_front_read", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(front), x,
                    unsigned(x_length, "x_length"), values,
                    unsigned(values_length, "values_length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(front);
        }
    }

    static void zekit_front_free(long front) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_front_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(front));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_cancellation_new() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_cancellation_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_cancellation_request(Resource cancellation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_cancellation_request", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(cancellation)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(cancellation);
        }
    }

    static void zekit_cancellation_free(long cancellation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_cancellation_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(cancellation));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static double zekit_hypervolume(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment reference,
            Resource cancellation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_hypervolume", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_hypervolume", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && reference.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, Resource.handle(cancellation), frame.out(0)));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, Resource.handle(cancellation), frame.out(0)));
            }
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(cancellation);
        }
    }

    static double zekit_hypervolume_buffers(Resource workspace, String element_type, String senses,
            long objectives, Resource points, long points_offset, long count,
            MemorySegment reference, Resource cancellation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_hypervolume_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), reference, Resource.handle(cancellation),
                    frame.out(0)));
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(cancellation);
        }
    }

    static void zekit_hypervolume_contributions(Resource workspace, String element_type,
            String senses, long objectives, MemorySegment points, long count,
            MemorySegment reference, Resource cancellation, MemorySegment contributions) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_hypervolume_contributions", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_hypervolume_contributions", Plain.TYPE,
                    PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && reference.isNative() && contributions.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, Resource.handle(cancellation), contributions));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, Resource.handle(cancellation), contributions));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(cancellation);
        }
    }

    static void zekit_hypervolume_contributions_buffers(Resource workspace, String element_type,
            String senses, long objectives, Resource points, long points_offset, long count,
            MemorySegment reference, Resource cancellation, Resource contributions,
            long contributions_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_hypervolume_contributions_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), reference, Resource.handle(cancellation),
                    Resource.handle(contributions),
                    unsigned(contributions_offset, "contributions_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(cancellation);
            Reference.reachabilityFence(contributions);
        }
    }

    static void zekit_hypervolume_estimate(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment reference,
            long samples, long seed, MemorySegment estimate, MemorySegment standard_error) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_hypervolume_estimate", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_hypervolume_estimate", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && reference.isNative() && estimate.isNative() && standard_error.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, unsigned(samples, "samples"), seed, estimate, standard_error));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference, unsigned(samples, "samples"), seed, estimate, standard_error));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_hypervolume_estimate_buffers(Resource workspace, String element_type,
            String senses, long objectives, Resource points, long points_offset, long count,
            MemorySegment reference, long samples, long seed, MemorySegment estimate,
            MemorySegment standard_error) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS,
                    JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_hypervolume_estimate_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), reference, unsigned(samples, "samples"), seed,
                    estimate, standard_error));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
        }
    }

    static double zekit_indicator(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment reference_set,
            long reference_count, String indicator) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_indicator", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_indicator", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && reference_set.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference_set, unsigned(reference_count, "reference_count"),
                        frame.in(indicator), frame.out(0)));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        reference_set, unsigned(reference_count, "reference_count"),
                        frame.in(indicator), frame.out(0)));
            }
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static double zekit_indicator_buffers(Resource workspace, String element_type, String senses,
            long objectives, Resource points, long points_offset, long count,
            Resource reference_set, long reference_set_offset, long reference_count,
            String indicator) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_indicator_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(reference_set),
                    unsigned(reference_set_offset, "reference_set_offset"),
                    unsigned(reference_count, "reference_count"), frame.in(indicator),
                    frame.out(0)));
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(reference_set);
        }
    }

    static String zekit_optimizer_run_until(Resource optimizer, long generation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_run_until", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer),
                    unsigned(generation, "generation"), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_optimizer_send_migrants(Resource optimizer, long capacity,
            MemorySegment points, long points_length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_send_migrants", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer),
                    unsigned(capacity, "capacity"), points,
                    unsigned(points_length, "points_length"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_receive_migrants(Resource optimizer, MemorySegment points,
            long points_length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_receive_migrants", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), points,
                    unsigned(points_length, "points_length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_migrations(Resource optimizer, MemorySegment count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_migrations", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), count));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_optimizer_merge_fronts(Resource optimizer, MemorySegment x, long x_length,
            MemorySegment values, long values_length, MemorySegment violations, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_merge_fronts", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), x,
                    unsigned(x_length, "x_length"), values,
                    unsigned(values_length, "values_length"), violations, unsigned(count, "count"),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_kernel_compile(Resource device, String parameters, String formula) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_compile", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(parameters),
                    frame.in(formula), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_kernel_clone(Resource kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_clone", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static long zekit_kernel_parameter_count(Resource kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_parameter_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_parameter_info(Resource kernel, long index, MemorySegment name,
            MemorySegment kind, MemorySegment bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_parameter_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), name, kind, bytes));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static String zekit_kernel_element_type(Resource kernel, String name, long index) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_element_type", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    unsigned(index, "index"), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_buffer(Resource kernel, String name, Resource buffer, long offset)
            {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_buffer", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    Resource.handle(buffer), unsigned(offset, "offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_kernel_set_buffer_at(Resource kernel, long index, Resource buffer,
            long offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_buffer_at", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), Resource.handle(buffer), unsigned(offset, "offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_kernel_set_integer(Resource kernel, String name, long value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_integer", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_integer_at(Resource kernel, long index, long value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_integer_at", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_float(Resource kernel, String name, double value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_kernel_set_float", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_float_at(Resource kernel, long index, double value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_kernel_set_float_at", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_bytes(Resource kernel, String name, MemorySegment value,
            long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_bytes", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    value, unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_bytes_at(Resource kernel, long index, MemorySegment value,
            long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_bytes_at", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), value, unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_local(Resource kernel, String name, int bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_INT);
            static final MethodHandle CALL = link("zekit_kernel_set_local", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), frame.in(name),
                    (int) unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_local_at(Resource kernel, long index, int bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_INT);
            static final MethodHandle CALL = link("zekit_kernel_set_local_at", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    unsigned(index, "index"), (int) unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_items(Resource kernel, long x, long y, long z) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_set_items", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), unsigned(x, "x"),
                    unsigned(y, "y"), unsigned(z, "z")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_set_group_size(Resource kernel, int x, int y, int z) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_INT, JAVA_INT, JAVA_INT);
            static final MethodHandle CALL = link("zekit_kernel_set_group_size", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel),
                    (int) unsigned(x, "x"), (int) unsigned(y, "y"), (int) unsigned(z, "z")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_group_limits(Resource kernel, MemorySegment most, MemorySegment x,
            MemorySegment y, MemorySegment z) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_kernel_group_limits", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel), most, x, y, z));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_run(Resource kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_run", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_check(Resource kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_check", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(kernel)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_kernel_free(long kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_kernel_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(kernel));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_problem_add_kernel_objective(Resource problem, Resource kernel,
            String precision) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_kernel_objective", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    Resource.handle(kernel), frame.in(precision)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_log_set_level(String level) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_log_set_level", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.in(level)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_log_set_callback(MemorySegment callback, MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_log_set_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(callback, user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_build_options_new() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_build_options_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_build_options_set_flags(Resource options, String flags) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_build_options_set_flags", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(options), frame.in(flags)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(options);
        }
    }

    static void zekit_build_options_set_constant(Resource options, int id, MemorySegment value,
            long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_INT, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_build_options_set_constant", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(options), id, value,
                    unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(options);
        }
    }

    static void zekit_build_options_free(long options) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_build_options_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(options));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_module_new(Resource device, String format, MemorySegment code, long bytes,
            Resource options) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_module_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(format),
                    code, unsigned(bytes, "bytes"), Resource.handle(options), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
            Reference.reachabilityFence(options);
        }
    }

    static long zekit_module_load(Resource device, String path, Resource options) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_module_load", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.in(path),
                    Resource.handle(options), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
            Reference.reachabilityFence(options);
        }
    }

    static long zekit_module_kernel_count(Resource module) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_module_kernel_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(module), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(module);
        }
    }

    static String zekit_module_kernel_info(Resource module, long index) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_module_kernel_info", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(module),
                    unsigned(index, "index"), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(module);
        }
    }

    static long zekit_module_kernel(Resource module, String name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_module_kernel", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(module), frame.in(name),
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(module);
        }
    }

    static void zekit_module_native_binary(Resource module, MemorySegment code, MemorySegment bytes)
            {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_module_native_binary", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(module), code, bytes));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(module);
        }
    }

    static void zekit_module_free(long module) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_module_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(module));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_nbody_accelerations(Resource workspace, String element_type, String law,
            double constant, double softening, MemorySegment positions, MemorySegment masses,
            long count, MemorySegment accelerations) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, ADDRESS, ADDRESS, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_nbody_accelerations", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_nbody_accelerations", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (positions.isNative() && masses.isNative() && accelerations.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        masses, unsigned(count, "count"), accelerations));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        masses, unsigned(count, "count"), accelerations));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_nbody_accelerations_buffers(Resource workspace, String element_type,
            String law, double constant, double softening, Resource positions,
            long positions_offset, Resource masses, long masses_offset, long count,
            Resource accelerations, long accelerations_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nbody_accelerations_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(law), constant, softening,
                    Resource.handle(positions), unsigned(positions_offset, "positions_offset"),
                    Resource.handle(masses), unsigned(masses_offset, "masses_offset"),
                    unsigned(count, "count"), Resource.handle(accelerations),
                    unsigned(accelerations_offset, "accelerations_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(positions);
            Reference.reachabilityFence(masses);
            Reference.reachabilityFence(accelerations);
        }
    }

    static void zekit_nbody_energy(Resource workspace, String element_type, String law,
            double constant, double softening, MemorySegment positions, MemorySegment velocities,
            MemorySegment masses, long count, MemorySegment energy) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, ADDRESS, ADDRESS, ADDRESS,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_nbody_energy", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_nbody_energy", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (positions.isNative() && velocities.isNative() && masses.isNative() && energy.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        velocities, masses, unsigned(count, "count"), energy));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        velocities, masses, unsigned(count, "count"), energy));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_nbody_energy_buffers(Resource workspace, String element_type, String law,
            double constant, double softening, Resource positions, long positions_offset,
            Resource velocities, long velocities_offset, Resource masses, long masses_offset,
            long count, Resource energy, long energy_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nbody_energy_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(law), constant, softening,
                    Resource.handle(positions), unsigned(positions_offset, "positions_offset"),
                    Resource.handle(velocities), unsigned(velocities_offset, "velocities_offset"),
                    Resource.handle(masses), unsigned(masses_offset, "masses_offset"),
                    unsigned(count, "count"), Resource.handle(energy),
                    unsigned(energy_offset, "energy_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(positions);
            Reference.reachabilityFence(velocities);
            Reference.reachabilityFence(masses);
            Reference.reachabilityFence(energy);
        }
    }

    static void zekit_nbody_leapfrog(Resource workspace, String element_type, String law,
            double constant, double softening, MemorySegment positions, MemorySegment velocities,
            MemorySegment masses, long count, double step, long steps) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, ADDRESS, ADDRESS, ADDRESS,
                    JAVA_LONG, JAVA_DOUBLE, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nbody_leapfrog", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_nbody_leapfrog", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (positions.isNative() && velocities.isNative() && masses.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        velocities, masses, unsigned(count, "count"), step,
                        unsigned(steps, "steps")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(law), constant, softening, positions,
                        velocities, masses, unsigned(count, "count"), step,
                        unsigned(steps, "steps")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_nbody_leapfrog_buffers(Resource workspace, String element_type, String law,
            double constant, double softening, Resource positions, long positions_offset,
            Resource velocities, long velocities_offset, Resource masses, long masses_offset,
            long count, double step, long steps) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_nbody_leapfrog_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(law), constant, softening,
                    Resource.handle(positions), unsigned(positions_offset, "positions_offset"),
                    Resource.handle(velocities), unsigned(velocities_offset, "velocities_offset"),
                    Resource.handle(masses), unsigned(masses_offset, "masses_offset"),
                    unsigned(count, "count"), step, unsigned(steps, "steps")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(positions);
            Reference.reachabilityFence(velocities);
            Reference.reachabilityFence(masses);
        }
    }

    static long zekit_network_new(Resource device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_network_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_network_set_option(Resource network, String name, String value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_set_option", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    frame.in(value)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_run(Resource network, double duration) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_network_run", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), duration));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_step(Resource network, long steps) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_step", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network),
                    unsigned(steps, "steps")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_set_progress_callback(Resource network, MemorySegment callback,
            MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_set_progress_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), callback,
                    user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_cancel(Resource network) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_cancel", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_state(Resource network, MemorySegment steps, MemorySegment time,
            MemorySegment device, MemorySegment precision) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_state", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), steps, time, device,
                    precision));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_save(Resource network, MemorySegment checkpoint, MemorySegment data,
            MemorySegment bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_save", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), checkpoint, data,
                    bytes));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_save_file(Resource network, String path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_network_save_file", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_restore(Resource network, MemorySegment data, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_restore", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), data,
                    unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_restore_file(Resource network, String path) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_network_restore_file", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_free(long network) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(network));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_network_add_neurons(Resource network, String name, long size,
            String equations, String threshold, String reset, String refractory, String each_step,
            String method) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_add_neurons", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    unsigned(size, "size"), frame.in(equations), frame.in(threshold),
                    frame.in(reset), frame.in(refractory), frame.in(each_step), frame.in(method)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_add_poisson(Resource network, String name, long size, double hertz) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_network_add_poisson", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    unsigned(size, "size"), hertz));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_add_spike_list(Resource network, String name, long size) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_add_spike_list", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    unsigned(size, "size")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_set_spikes(Resource network, String name, MemorySegment neurons,
            MemorySegment times, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_set_spikes", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    neurons, times, unsigned(count, "count")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_connect(Resource network, String name, String source, String target,
            String rule, double amount, int autapses, String equations, String on_pre,
            String on_post) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_INT, ADDRESS, ADDRESS,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_network_connect", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    frame.in(source), frame.in(target), frame.in(rule), amount, autapses,
                    frame.in(equations), frame.in(on_pre), frame.in(on_post)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_connect_list(Resource network, String name, String source,
            String target, MemorySegment sources, MemorySegment targets, long count,
            String equations, String on_pre, String on_post) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_network_connect_list", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    frame.in(source), frame.in(target), sources, targets, unsigned(count, "count"),
                    frame.in(equations), frame.in(on_pre), frame.in(on_post)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_synapses(Resource network, String name, MemorySegment sources,
            MemorySegment targets, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_synapses", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(name),
                    sources, targets, unsigned(count, "count")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_record(Resource network, String path, long every) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_record", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                    unsigned(every, "every")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_record_shape(Resource network, String path, MemorySegment count,
            MemorySegment rows, MemorySegment columns) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_record_shape", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                    count, rows, columns));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_spikes(Resource network, String path, MemorySegment times,
            MemorySegment neurons, MemorySegment copies, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_spikes", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_network_spikes", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (times.isNative() && neurons.isNative() && copies.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        times, neurons, copies, unsigned(count, "count")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        times, neurons, copies, unsigned(count, "count")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_samples(Resource network, String path, MemorySegment times,
            long count, MemorySegment values, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_samples", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                    times, unsigned(count, "count"), values, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_clear_records(Resource network) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_clear_records", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_shape(Resource network, String path, MemorySegment copies,
            MemorySegment size) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_shape", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                    copies, size));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_set(Resource network, String path, MemorySegment values, long rows,
            long columns) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_set", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_network_set", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(rows, "rows"), unsigned(columns, "columns")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(rows, "rows"), unsigned(columns, "columns")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_set_text(Resource network, String path, String formula) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_network_set_text", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                    frame.in(formula)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_set_series(Resource network, String path, MemorySegment values,
            long rows, long columns, double interval) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_network_set_series", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_network_set_series", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(rows, "rows"), unsigned(columns, "columns"), interval));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(rows, "rows"), unsigned(columns, "columns"), interval));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_network_get(Resource network, String path, MemorySegment values, long length)
            {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_network_get", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_network_get", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(length, "length")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(network), frame.in(path),
                        values, unsigned(length, "length")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(network);
        }
    }

    static void zekit_problem_add_batch_objective(Resource problem, MemorySegment objective,
            MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_batch_objective", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), objective,
                    user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_batch_callback(Resource problem, MemorySegment callback,
            MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_batch_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), callback,
                    user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_point_callback(Resource problem, long threads,
            MemorySegment callback, MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_point_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(threads, "threads"), callback, user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_device_callback(Resource problem, Resource device,
            String precision, MemorySegment callback, MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_device_callback", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    Resource.handle(device), frame.in(precision), callback, user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_optimizer_new(Resource device, Resource problem, String algorithm) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device),
                    Resource.handle(problem), frame.in(algorithm), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_optimizer_set(Resource optimizer, String name, double value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_optimizer_set", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.in(name),
                    value));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_set_text(Resource optimizer, String name, String value) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_set_text", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.in(name),
                    frame.in(value)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_set_problem(Resource optimizer, Resource problem) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_set_problem", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer),
                    Resource.handle(problem)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_optimizer_set_progress_callback(Resource optimizer, MemorySegment callback,
            MemorySegment user_data) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_set_progress_callback", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), callback,
                    user_data));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_run(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_run", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static String zekit_optimizer_step(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_step", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_cancel(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_cancel", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_reset(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_reset", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static double zekit_optimizer_best(Resource optimizer, MemorySegment x, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_best", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), x,
                    unsigned(length, "length"), frame.out(0)));
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_solution(Resource optimizer, MemorySegment x, long length,
            MemorySegment constraints, long constraints_length, MemorySegment value,
            MemorySegment violation) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_solution", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), x,
                    unsigned(length, "length"), constraints,
                    unsigned(constraints_length, "constraints_length"), value, violation));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_optimizer_history_count(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_history_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static long zekit_optimizer_history(Resource optimizer, MemorySegment evaluations,
            MemorySegment values, long capacity) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_history", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), evaluations,
                    values, unsigned(capacity, "capacity"), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_progress(Resource optimizer, MemorySegment generations,
            MemorySegment evaluations, MemorySegment seconds, MemorySegment fraction,
            MemorySegment best) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_progress", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), generations,
                    evaluations, seconds, fraction, best));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_state(Resource optimizer, MemorySegment stop, MemorySegment device,
            MemorySegment precision) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_state", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), stop, device,
                    precision));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static String zekit_optimizer_precision_note(Resource optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_optimizer_precision_note", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(optimizer), frame.out(0)));
            return frame.asText(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(optimizer);
        }
    }

    static void zekit_optimizer_free(long optimizer) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_optimizer_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(optimizer));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_pareto_ranks(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment ranks) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_pareto_ranks", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_pareto_ranks", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && ranks.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        ranks));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        ranks));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_pareto_ranks_buffers(Resource workspace, String element_type, String senses,
            long objectives, Resource points, long points_offset, long count, Resource ranks,
            long ranks_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_pareto_ranks_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(ranks),
                    unsigned(ranks_offset, "ranks_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(ranks);
        }
    }

    static void zekit_non_dominated(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, String duplicates,
            MemorySegment flags) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_non_dominated", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_non_dominated", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && flags.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        frame.in(duplicates), flags));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        frame.in(duplicates), flags));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_non_dominated_buffers(Resource workspace, String element_type, String senses,
            long objectives, Resource points, long points_offset, long count, String duplicates,
            Resource flags, long flags_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS,
                    JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_non_dominated_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), frame.in(duplicates), Resource.handle(flags),
                    unsigned(flags_offset, "flags_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(flags);
        }
    }

    static void zekit_dominance_counts(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment counts) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_dominance_counts", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_dominance_counts", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && counts.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        counts));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"),
                        counts));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_dominance_counts_buffers(Resource workspace, String element_type,
            String senses, long objectives, Resource points, long points_offset, long count,
            Resource counts, long counts_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_dominance_counts_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(counts),
                    unsigned(counts_offset, "counts_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(counts);
        }
    }

    static void zekit_crowding(Resource workspace, String element_type, String senses,
            long objectives, MemorySegment points, long count, MemorySegment ranks,
            MemorySegment distances) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_crowding", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_crowding", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (points.isNative() && ranks.isNative() && distances.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"), ranks,
                        distances));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), frame.in(senses),
                        unsigned(objectives, "objectives"), points, unsigned(count, "count"), ranks,
                        distances));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_crowding_buffers(Resource workspace, String element_type, String senses,
            long objectives, Resource points, long points_offset, long count, Resource ranks,
            long ranks_offset, Resource distances, long distances_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_crowding_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), frame.in(senses), unsigned(objectives, "objectives"),
                    Resource.handle(points), unsigned(points_offset, "points_offset"),
                    unsigned(count, "count"), Resource.handle(ranks),
                    unsigned(ranks_offset, "ranks_offset"), Resource.handle(distances),
                    unsigned(distances_offset, "distances_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(points);
            Reference.reachabilityFence(ranks);
            Reference.reachabilityFence(distances);
        }
    }

    static void zekit_reduce(Resource workspace, String operation, String element_type,
            MemorySegment values, long count, MemorySegment result) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_reduce", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_reduce", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative() && result.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(operation), frame.in(element_type), values,
                        unsigned(count, "count"), result));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(operation), frame.in(element_type), values,
                        unsigned(count, "count"), result));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_reduce_buffers(Resource workspace, String operation, String element_type,
            Resource values, long values_offset, long count, Resource result, long result_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_reduce_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(operation), frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"),
                    Resource.handle(result), unsigned(result_offset, "result_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
            Reference.reachabilityFence(result);
        }
    }

    static void zekit_scan(Resource workspace, String prefix, String element_type,
            MemorySegment values, long count, MemorySegment sums) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_scan", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_scan", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative() && sums.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(prefix), frame.in(element_type), values, unsigned(count, "count"),
                        sums));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(prefix), frame.in(element_type), values, unsigned(count, "count"),
                        sums));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_scan_buffers(Resource workspace, String prefix, String element_type,
            Resource values, long values_offset, long count, Resource sums, long sums_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_scan_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace), frame.in(prefix),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"),
                    Resource.handle(sums), unsigned(sums_offset, "sums_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
            Reference.reachabilityFence(sums);
        }
    }

    static void zekit_compact(Resource workspace, String element_type, MemorySegment values,
            String flag_type, MemorySegment flags, long count, MemorySegment kept,
            MemorySegment kept_count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_compact", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_compact", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative() && flags.isNative() && kept.isNative() && kept_count.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, frame.in(flag_type), flags,
                        unsigned(count, "count"), kept, kept_count));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, frame.in(flag_type), flags,
                        unsigned(count, "count"), kept, kept_count));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_compact_buffers(Resource workspace, String element_type, Resource values,
            long values_offset, String flag_type, Resource flags, long flags_offset, long count,
            Resource kept, long kept_offset, Resource kept_count, long kept_count_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_compact_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), frame.in(flag_type),
                    Resource.handle(flags), unsigned(flags_offset, "flags_offset"),
                    unsigned(count, "count"), Resource.handle(kept),
                    unsigned(kept_offset, "kept_offset"), Resource.handle(kept_count),
                    unsigned(kept_count_offset, "kept_count_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
            Reference.reachabilityFence(flags);
            Reference.reachabilityFence(kept);
            Reference.reachabilityFence(kept_count);
        }
    }

    static void zekit_compact_indices(Resource workspace, String flag_type, MemorySegment flags,
            long count, MemorySegment indices, MemorySegment kept_count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_compact_indices", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_compact_indices", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (flags.isNative() && indices.isNative() && kept_count.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(flag_type), flags, unsigned(count, "count"), indices, kept_count));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(flag_type), flags, unsigned(count, "count"), indices, kept_count));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_compact_indices_buffers(Resource workspace, String flag_type, Resource flags,
            long flags_offset, long count, Resource indices, long indices_offset,
            Resource kept_count, long kept_count_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_compact_indices_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(flag_type), Resource.handle(flags),
                    unsigned(flags_offset, "flags_offset"), unsigned(count, "count"),
                    Resource.handle(indices), unsigned(indices_offset, "indices_offset"),
                    Resource.handle(kept_count), unsigned(kept_count_offset, "kept_count_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(flags);
            Reference.reachabilityFence(indices);
            Reference.reachabilityFence(kept_count);
        }
    }

    static void zekit_histogram(Resource workspace, String element_type, MemorySegment values,
            long count, double low, double high, MemorySegment counts, long bin_count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_histogram", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_histogram", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative() && counts.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), low, high, counts,
                        unsigned(bin_count, "bin_count")));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), low, high, counts,
                        unsigned(bin_count, "bin_count")));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_histogram_buffers(Resource workspace, String element_type, Resource values,
            long values_offset, long count, double low, double high, Resource counts,
            long counts_offset, long bin_count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_histogram_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"), low, high,
                    Resource.handle(counts), unsigned(counts_offset, "counts_offset"),
                    unsigned(bin_count, "bin_count")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
            Reference.reachabilityFence(counts);
        }
    }

    static long zekit_problem_new() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_problem_add_variable(Resource problem, String name, long length, double lower,
            double upper) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_problem_add_variable", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name),
                    unsigned(length, "length"), lower, upper));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_bounds(Resource problem, String name, MemorySegment lower,
            MemorySegment upper, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_set_bounds", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name),
                    lower, upper, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_integer(Resource problem, String name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_set_integer", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_log_scale(Resource problem, String name) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_set_log_scale", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_data(Resource problem, String name, MemorySegment values,
            long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_add_data", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name),
                    values, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_data(Resource problem, String name, MemorySegment values,
            long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_set_data", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(name),
                    values, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_objective(Resource problem, String formula) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_objective", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(formula)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_maximize(Resource problem, int maximize) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_INT);
            static final MethodHandle CALL = link("zekit_problem_set_maximize", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), maximize));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_add_constraint(Resource problem, String formula) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_add_constraint", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.in(formula)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_declare_constraints(Resource problem, long inequalities,
            long equalities) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_declare_constraints", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(inequalities, "inequalities"), unsigned(equalities, "equalities")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_tolerance(Resource problem, double tolerance) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_problem_set_tolerance", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), tolerance));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_set_starts(Resource problem, MemorySegment points, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_set_starts", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), points,
                    unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static long zekit_problem_dimensions(Resource problem) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_dimensions", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static long zekit_problem_variable_count(Resource problem) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_variable_count", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_variable_info(Resource problem, long index, MemorySegment name,
            MemorySegment length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_variable_info", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(index, "index"), name, length));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_variable_scale(Resource problem, long index, MemorySegment is_integer,
            MemorySegment is_logarithmic) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_variable_scale", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(index, "index"), is_integer, is_logarithmic));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_variable_bounds(Resource problem, long index, MemorySegment lower,
            MemorySegment upper, long length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_variable_bounds", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    unsigned(index, "index"), lower, upper, unsigned(length, "length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_constraint_count(Resource problem, MemorySegment inequalities,
            MemorySegment equalities, MemorySegment declared) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_problem_constraint_count", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem), inequalities,
                    equalities, declared));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
        }
    }

    static void zekit_problem_evaluate(Resource problem, Resource device, String precision,
            MemorySegment points, long points_length, MemorySegment values, long count) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_evaluate", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    Resource.handle(device), frame.in(precision), points,
                    unsigned(points_length, "points_length"), values, unsigned(count, "count")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_problem_evaluate_all(Resource problem, Resource device, String precision,
            MemorySegment points, long points_length, MemorySegment values, long count,
            MemorySegment constraints, long constraints_length) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_evaluate_all", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(problem),
                    Resource.handle(device), frame.in(precision), points,
                    unsigned(points_length, "points_length"), values, unsigned(count, "count"),
                    constraints, unsigned(constraints_length, "constraints_length")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(problem);
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_problem_free(long problem) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_problem_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(problem));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_queue_new(Resource device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static long zekit_queue_wrap(Resource device, MemorySegment native_) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_wrap", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), native_,
                    frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static MemorySegment zekit_queue_native(Resource queue) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_native", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue), frame.out(0)));
            return frame.asPointer(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
        }
    }

    static void zekit_queue_launch(Resource queue, Resource kernel, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_launch", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(kernel), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_queue_write(Resource queue, Resource buffer, long offset, MemorySegment data,
            long bytes, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_write", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(buffer), unsigned(offset, "offset"), data,
                    unsigned(bytes, "bytes"), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_queue_read(Resource queue, Resource buffer, long offset, MemorySegment data,
            long bytes, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_read", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(buffer), unsigned(offset, "offset"), data,
                    unsigned(bytes, "bytes"), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_queue_fill(Resource queue, Resource buffer, long offset, long bytes,
            MemorySegment pattern, long pattern_bytes, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_fill", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(buffer), unsigned(offset, "offset"), unsigned(bytes, "bytes"),
                    pattern, unsigned(pattern_bytes, "pattern_bytes"), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_queue_copy(Resource queue, Resource source, long source_offset,
            Resource target, long target_offset, long bytes, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_copy", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(source), unsigned(source_offset, "source_offset"),
                    Resource.handle(target), unsigned(target_offset, "target_offset"),
                    unsigned(bytes, "bytes"), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(source);
            Reference.reachabilityFence(target);
        }
    }

    static void zekit_queue_replay(Resource queue, Resource recording, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_replay", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(recording), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(recording);
        }
    }

    static void zekit_queue_mark(Resource queue, MemorySegment event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_queue_mark", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue), event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
        }
    }

    static void zekit_queue_wait_for(Resource queue, Resource event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_queue_wait_for", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue),
                    Resource.handle(event)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
            Reference.reachabilityFence(event);
        }
    }

    static void zekit_queue_finish(Resource queue, double seconds) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_queue_finish", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(queue), seconds));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(queue);
        }
    }

    static void zekit_queue_free(long queue) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_queue_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(queue));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_event_wait(Resource event, double seconds) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_DOUBLE);
            static final MethodHandle CALL = link("zekit_event_wait", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(event), seconds));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(event);
        }
    }

    static double zekit_event_seconds(Resource event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_event_seconds", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(event), frame.out(0)));
            return frame.asDouble(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(event);
        }
    }

    static void zekit_event_free(long event) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_event_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(event));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_random_uniform(Resource workspace, String element_type, MemorySegment values,
            long count, double low, double high, long seed, long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_uniform", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_random_uniform", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), low, high, seed,
                        position));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), low, high, seed,
                        position));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_random_uniform_buffers(Resource workspace, String element_type,
            Resource values, long values_offset, long count, double low, double high, long seed,
            long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_uniform_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"), low, high,
                    seed, position));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
        }
    }

    static void zekit_random_normal(Resource workspace, String element_type, MemorySegment values,
            long count, double mean, double deviation, long seed, long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_normal", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_random_normal", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), mean, deviation,
                        seed, position));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), mean, deviation,
                        seed, position));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_random_normal_buffers(Resource workspace, String element_type,
            Resource values, long values_offset, long count, double mean, double deviation,
            long seed, long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_normal_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"), mean,
                    deviation, seed, position));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
        }
    }

    static void zekit_random_integers(Resource workspace, String element_type, MemorySegment values,
            long count, MemorySegment range, long seed, long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_integers", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_random_integers", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (values.isNative() && range.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), range, seed,
                        position));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), values, unsigned(count, "count"), range, seed,
                        position));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_random_integers_buffers(Resource workspace, String element_type,
            Resource values, long values_offset, long count, MemorySegment range, long seed,
            long position) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_random_integers_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(values),
                    unsigned(values_offset, "values_offset"), unsigned(count, "count"), range, seed,
                    position));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(values);
        }
    }

    static long zekit_recording_new(Resource device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_recording_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_recording_launch(Resource recording, Resource kernel) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_recording_launch", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(recording),
                    Resource.handle(kernel)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(recording);
            Reference.reachabilityFence(kernel);
        }
    }

    static void zekit_recording_fill(Resource recording, Resource buffer, long offset, long bytes,
            MemorySegment pattern, long pattern_bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_recording_fill", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(recording),
                    Resource.handle(buffer), unsigned(offset, "offset"), unsigned(bytes, "bytes"),
                    pattern, unsigned(pattern_bytes, "pattern_bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(recording);
            Reference.reachabilityFence(buffer);
        }
    }

    static void zekit_recording_copy(Resource recording, Resource source, long source_offset,
            Resource target, long target_offset, long bytes) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_recording_copy", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(recording),
                    Resource.handle(source), unsigned(source_offset, "source_offset"),
                    Resource.handle(target), unsigned(target_offset, "target_offset"),
                    unsigned(bytes, "bytes")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(recording);
            Reference.reachabilityFence(source);
            Reference.reachabilityFence(target);
        }
    }

    static void zekit_recording_free(long recording) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_recording_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(recording));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static void zekit_sort(Resource workspace, String element_type, MemorySegment keys, long count,
            String order) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_sort", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_sort", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (keys.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, unsigned(count, "count"), frame.in(order)));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, unsigned(count, "count"), frame.in(order)));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_sort_buffers(Resource workspace, String element_type, Resource keys,
            long keys_offset, long count, String order) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_sort_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(keys),
                    unsigned(keys_offset, "keys_offset"), unsigned(count, "count"),
                    frame.in(order)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(keys);
        }
    }

    static void zekit_sort_pairs(Resource workspace, String element_type, MemorySegment keys,
            String value_type, MemorySegment values, long count, String order) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            static final MethodHandle CALL = link("zekit_sort_pairs", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_sort_pairs", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (keys.isNative() && values.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, frame.in(value_type), values,
                        unsigned(count, "count"), frame.in(order)));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, frame.in(value_type), values,
                        unsigned(count, "count"), frame.in(order)));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_sort_pairs_buffers(Resource workspace, String element_type, Resource keys,
            long keys_offset, String value_type, Resource values, long values_offset, long count,
            String order) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_sort_pairs_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(keys),
                    unsigned(keys_offset, "keys_offset"), frame.in(value_type),
                    Resource.handle(values), unsigned(values_offset, "values_offset"),
                    unsigned(count, "count"), frame.in(order)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(keys);
            Reference.reachabilityFence(values);
        }
    }

    static void zekit_argsort(Resource workspace, String element_type, MemorySegment keys,
            long count, String order, String index_type, MemorySegment indices) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS, ADDRESS);
            static final MethodHandle CALL = link("zekit_argsort", TYPE);
        }
        class Pinned {
            static final MethodHandle CALL = link("zekit_argsort", Plain.TYPE, PIN);
        }
        try (var frame = new Frame()) {
            if (keys.isNative() && indices.isNative()) {
                Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, unsigned(count, "count"), frame.in(order),
                        frame.in(index_type), indices));
            } else {
                Check.status((int) Pinned.CALL.invokeExact(Resource.handle(workspace),
                        frame.in(element_type), keys, unsigned(count, "count"), frame.in(order),
                        frame.in(index_type), indices));
            }
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_argsort_buffers(Resource workspace, String element_type, Resource keys,
            long keys_offset, long count, String order, String index_type, Resource indices,
            long indices_offset) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_argsort_buffers", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    frame.in(element_type), Resource.handle(keys),
                    unsigned(keys_offset, "keys_offset"), unsigned(count, "count"), frame.in(order),
                    frame.in(index_type), Resource.handle(indices),
                    unsigned(indices_offset, "indices_offset")));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(keys);
            Reference.reachabilityFence(indices);
        }
    }

    static String zekit_last_error() {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(ADDRESS);
            static final MethodHandle CALL = link("zekit_last_error", TYPE);
        }
        try {
            return Frame.text((MemorySegment) Plain.CALL.invokeExact());
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }

    static long zekit_workspace_new(Resource device) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_workspace_new", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(device), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(device);
        }
    }

    static void zekit_workspace_set_queue(Resource workspace, Resource queue) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_workspace_set_queue", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    Resource.handle(queue)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(queue);
        }
    }

    static void zekit_workspace_set_recording(Resource workspace, Resource recording) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    JAVA_LONG);
            static final MethodHandle CALL = link("zekit_workspace_set_recording", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace),
                    Resource.handle(recording)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
            Reference.reachabilityFence(recording);
        }
    }

    static long zekit_workspace_scratch_bytes(Resource workspace) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG,
                    ADDRESS);
            static final MethodHandle CALL = link("zekit_workspace_scratch_bytes", TYPE);
        }
        try (var frame = new Frame()) {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace), frame.out(0)));
            return frame.asLong(0);
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_workspace_release(Resource workspace) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_workspace_release", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(Resource.handle(workspace)));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        } finally {
            Reference.reachabilityFence(workspace);
        }
    }

    static void zekit_workspace_free(long workspace) {
        class Plain {
            static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG);
            static final MethodHandle CALL = link("zekit_workspace_free", TYPE);
        }
        try {
            Check.status((int) Plain.CALL.invokeExact(workspace));
        } catch (Throwable thrown) {
            throw Run.rethrow(thrown);
        }
    }
}
