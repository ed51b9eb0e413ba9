package zekit;

/**
 * Distances between points, each a row of floats or doubles. Results have the points' type.
 *
 * @see Workspace#distances
 */
public final class Distances {
    /** COSINE is one minus the cosine. For DOT, the nearest point has the largest product. */
    public enum Metric {
        EUCLIDEAN,
        SQEUCLIDEAN,
        MANHATTAN,
        COSINE,
        DOT
    }

    /** Up to here, computing a distance takes about as long as copying it. */
    private static final int FEW_DIMENSIONS = 256;

    private final Workspace workspace;
    private final String metric;
    private final int dimensions;

    Distances(Workspace workspace, Metric metric, int dimensions) {
        this.workspace = workspace;
        this.metric = Convert.text(metric);
        this.dimensions = dimensions;
    }

    /** Writes the symmetric matrix of the distances between every two points. */
    public void matrix(Span points, Span distances) {
        long count = points.rows("points", dimensions);
        distances.expect("distances", points.type(), Math.multiplyExact(count, count));
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_distance_matrix_buffers(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    points.buffer(),
                    points.offset(),
                    count,
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(dimensions <= FEW_DIMENSIONS)) {
            Native.zekit_distance_matrix(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    call.in(points),
                    count,
                    call.out(distances));
            call.succeeded();
        }
    }

    /** Writes the n(n - 1)/2 distances above that matrix's diagonal, by rows. */
    public void condensed(Span points, Span distances) {
        long count = points.rows("points", dimensions);
        distances.expect("distances", points.type(), Math.multiplyExact(count, count - 1) / 2);
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_condensed_distances_buffers(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    points.buffer(),
                    points.offset(),
                    count,
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(dimensions <= FEW_DIMENSIONS)) {
            Native.zekit_condensed_distances(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    call.in(points),
                    count,
                    call.out(distances));
            call.succeeded();
        }
    }

    /** Writes the matrix of distances from each point of one set to each of another. */
    public void between(Span rows, Span columns, Span distances) {
        long height = rows.rows("rows", dimensions);
        long width = columns.rows("columns", dimensions);
        columns.expect("columns", rows.type(), columns.count());
        distances.expect("distances", rows.type(), Math.multiplyExact(height, width));
        String type = rows.type().text;
        if (rows.inBuffer()) {
            Native.zekit_distances_between_buffers(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    rows.buffer(),
                    rows.offset(),
                    height,
                    columns.buffer(),
                    columns.offset(),
                    width,
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(dimensions <= FEW_DIMENSIONS)) {
            Native.zekit_distances_between(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    call.in(rows),
                    height,
                    call.in(columns),
                    width,
                    call.out(distances));
            call.succeeded();
        }
    }

    /** Writes the k nearest points to each query, nearest first: 32-bit indices, and distances. */
    public void nearest(Span queries, Span points, int k, Span indices, Span distances) {
        long asked = neighbours(queries, k, indices, distances);
        long count = points.rows("points", dimensions);
        points.expect("points", queries.type(), points.count());
        String type = points.type().text;
        if (queries.inBuffer()) {
            Native.zekit_nearest_buffers(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    queries.buffer(),
                    queries.offset(),
                    asked,
                    points.buffer(),
                    points.offset(),
                    count,
                    k,
                    indices.buffer(),
                    indices.offset(),
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_nearest(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    call.in(queries),
                    asked,
                    call.in(points),
                    count,
                    k,
                    call.out(indices),
                    call.out(distances));
            call.succeeded();
        }
    }

    /** As {@link #nearest}, for each of the points among the others. */
    public void nearestWithin(Span points, int k, Span indices, Span distances) {
        long count = neighbours(points, k, indices, distances);
        String type = points.type().text;
        if (points.inBuffer()) {
            Native.zekit_nearest_within_buffers(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    points.buffer(),
                    points.offset(),
                    count,
                    k,
                    indices.buffer(),
                    indices.offset(),
                    distances.buffer(),
                    distances.offset());
            return;
        }
        try (HostCall call = workspace.call(false)) {
            Native.zekit_nearest_within(
                    workspace,
                    type,
                    metric,
                    dimensions,
                    call.in(points),
                    count,
                    k,
                    call.out(indices),
                    call.out(distances));
            call.succeeded();
        }
    }

    /** Checks the outputs, and counts the queries. */
    private long neighbours(Span queries, int k, Span indices, Span distances) {
        long count = queries.rows("queries", dimensions);
        long results = Math.multiplyExact(count, Check.unsigned(k, "k"));
        indices.expect("indices", ElementType.I32, results);
        distances.expect("distances", queries.type(), results);
        return count;
    }
}
