package zekit;

/**
 * Stable sorts. In either order NaNs come last, and -0 is less than +0.
 *
 * @see Workspace#ascending
 */
public final class Sorter {
    private final Workspace workspace;
    private final String order;

    Sorter(Workspace workspace, String order) {
        this.workspace = workspace;
        this.order = order;
    }

    /** Sorts in place. */
    public void sort(Span keys) {
        String type = keys.type().text;
        if (keys.inBuffer()) {
            Native.zekit_sort_buffers(
                    workspace, type, keys.buffer(), keys.offset(), keys.count(), order);
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_sort(workspace, type, call.inOut(keys), keys.count(), order);
            call.succeeded();
        }
    }

    /** Sorts in place, and moves each value with its key. */
    public void sort(Span keys, Span values) {
        Check.length(values.count(), keys.count(), "values");
        String type = keys.type().text;
        if (keys.inBuffer()) {
            Native.zekit_sort_pairs_buffers(
                    workspace,
                    type,
                    keys.buffer(),
                    keys.offset(),
                    values.type().text,
                    values.buffer(),
                    values.offset(),
                    keys.count(),
                    order);
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_sort_pairs(
                    workspace,
                    type,
                    call.inOut(keys),
                    values.type().text,
                    call.inOut(values),
                    keys.count(),
                    order);
            call.succeeded();
        }
    }

    /** Writes the indices, of 32 or 64 bits, that would put the keys in order. */
    public void argsort(Span keys, Span indices) {
        Check.length(indices.count(), keys.count(), "indices");
        String type = keys.type().text;
        String indexType = indices.type().unsigned().text;
        if (keys.inBuffer()) {
            Native.zekit_argsort_buffers(
                    workspace,
                    type,
                    keys.buffer(),
                    keys.offset(),
                    keys.count(),
                    order,
                    indexType,
                    indices.buffer(),
                    indices.offset());
            return;
        }
        try (HostCall call = workspace.call(true)) {
            Native.zekit_argsort(
                    workspace,
                    type,
                    call.in(keys),
                    keys.count(),
                    order,
                    indexType,
                    call.out(indices));
            call.succeeded();
        }
    }
}
