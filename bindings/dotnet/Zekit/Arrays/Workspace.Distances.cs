namespace Zekit;

/// <summary>How far apart two points are.</summary>
public enum Metric
{
    /// <summary>The length of their difference.</summary>
    Euclidean,
    /// <summary>The square of that.</summary>
    SqEuclidean,
    /// <summary>The sum of their coordinates' absolute differences.</summary>
    Manhattan,
    /// <summary>One minus the cosine of their angle; NaN for a zero vector.</summary>
    Cosine,
    /// <summary>Their dot product. The nearest has the largest.</summary>
    Dot,
}

public sealed unsafe partial class Workspace
{
    /// <summary>The distance between every two points, as a symmetric matrix.</summary>
    public T[,] DistanceMatrix<T>(T[,] points, Metric metric = Metric.Euclidean) where T : unmanaged
    {
        var distances = new T[Height(points), Height(points)];
        DistanceMatrix<T>(Flat(points), Width(points), Flat(distances), metric);
        return distances;
    }

    /// <inheritdoc cref="DistanceMatrix{T}(T[,], Metric)"/>
    public void DistanceMatrix<T>(ReadOnlySpan<T> points, int dimensions, Span<T> distances, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        nint count = Rows(points.Length, dimensions);
        Room(distances.Length, (Int128)count * count);
        fixed (T* input = points, output = distances)
        {
            Check(zekit_distance_matrix(Handle, Element<T>(), metric.Name(), dimensions, input, count, output));
        }
    }

    /// <inheritdoc cref="DistanceMatrix{T}(T[,], Metric)"/>
    public void DistanceMatrix<T>(
        DeviceBuffer<T> points, int dimensions, DeviceBuffer<T> distances, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        nint count = Rows(points, dimensions);
        Room(distances, (Int128)count * count);
        Check(zekit_distance_matrix_buffers(
            Handle, Element<T>(), metric.Name(), dimensions, points.Handle, points.Offset, count, distances.Handle,
            distances.Offset));
    }

    /// <summary>Only the distances above the matrix's diagonal, by rows.</summary>
    public T[] CondensedDistances<T>(T[,] points, Metric metric = Metric.Euclidean) where T : unmanaged
    {
        var distances = new T[(long)Pairs(Height(points))];
        CondensedDistances<T>(Flat(points), Width(points), distances, metric);
        return distances;
    }

    /// <inheritdoc cref="CondensedDistances{T}(T[,], Metric)"/>
    public void CondensedDistances<T>(
        ReadOnlySpan<T> points, int dimensions, Span<T> distances, Metric metric = Metric.Euclidean) where T : unmanaged
    {
        nint count = Rows(points.Length, dimensions);
        Room(distances.Length, Pairs(count));
        fixed (T* input = points, output = distances)
        {
            Check(zekit_condensed_distances(Handle, Element<T>(), metric.Name(), dimensions, input, count, output));
        }
    }

    /// <inheritdoc cref="CondensedDistances{T}(T[,], Metric)"/>
    public void CondensedDistances<T>(
        DeviceBuffer<T> points, int dimensions, DeviceBuffer<T> distances, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        nint count = Rows(points, dimensions);
        Room(distances, Pairs(count));
        Check(zekit_condensed_distances_buffers(
            Handle, Element<T>(), metric.Name(), dimensions, points.Handle, points.Offset, count, distances.Handle,
            distances.Offset));
    }

    /// <summary>The distance from each point of <paramref name="rows"/> to each of <paramref name="columns"/>.</summary>
    public T[,] DistancesBetween<T>(T[,] rows, T[,] columns, Metric metric = Metric.Euclidean) where T : unmanaged
    {
        var distances = new T[Height(rows), Height(columns)];
        DistancesBetween<T>(Flat(rows), Flat(columns), SameWidth(rows, columns), Flat(distances), metric);
        return distances;
    }

    /// <inheritdoc cref="DistancesBetween{T}(T[,], T[,], Metric)"/>
    public void DistancesBetween<T>(
        ReadOnlySpan<T> rows, ReadOnlySpan<T> columns, int dimensions, Span<T> distances, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        (nint height, nint width) = (Rows(rows.Length, dimensions), Rows(columns.Length, dimensions));
        Room(distances.Length, (Int128)height * width);
        fixed (T* from = rows, to = columns, output = distances)
        {
            Check(zekit_distances_between(Handle, Element<T>(), metric.Name(), dimensions, from, height, to, width, output));
        }
    }

    /// <inheritdoc cref="DistancesBetween{T}(T[,], T[,], Metric)"/>
    public void DistancesBetween<T>(
        DeviceBuffer<T> rows, DeviceBuffer<T> columns, int dimensions, DeviceBuffer<T> distances,
        Metric metric = Metric.Euclidean) where T : unmanaged
    {
        (nint height, nint width) = (Rows(rows, dimensions), Rows(columns, dimensions));
        Room(distances, (Int128)height * width);
        Check(zekit_distances_between_buffers(
            Handle, Element<T>(), metric.Name(), dimensions, rows.Handle, rows.Offset, height, columns.Handle,
            columns.Offset, width, distances.Handle, distances.Offset));
    }

    /// <summary>The <paramref name="k"/> nearest points to each query: nearest first, ties to the lower index.</summary>
    public (int[,] Indices, T[,] Distances) Nearest<T>(T[,] queries, T[,] points, int k, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        (int[,] indices, T[,] distances) = (new int[Height(queries), Size(k)], new T[Height(queries), k]);
        Nearest<T>(Flat(queries), Flat(points), SameWidth(queries, points), k, Flat(indices), Flat(distances), metric);
        return (indices, distances);
    }

    /// <inheritdoc cref="Nearest{T}(T[,], T[,], int, Metric)"/>
    public void Nearest<T>(
        ReadOnlySpan<T> queries, ReadOnlySpan<T> points, int dimensions, int k, Span<int> indices, Span<T> distances,
        Metric metric = Metric.Euclidean) where T : unmanaged
    {
        (nint asked, nint count) = (Rows(queries.Length, dimensions), Rows(points.Length, dimensions));
        Room(indices.Length, (Int128)asked * Size(k));
        Room(distances.Length, (Int128)asked * k);
        fixed (void* from = queries, to = points, found = indices, output = distances)
        {
            Check(zekit_nearest(
                Handle, Element<T>(), metric.Name(), dimensions, from, asked, to, count, k, (uint*)found, output));
        }
    }

    /// <inheritdoc cref="Nearest{T}(T[,], T[,], int, Metric)"/>
    public void Nearest<T>(
        DeviceBuffer<T> queries, DeviceBuffer<T> points, int dimensions, int k, DeviceBuffer<uint> indices,
        DeviceBuffer<T> distances, Metric metric = Metric.Euclidean) where T : unmanaged
    {
        (nint asked, nint count) = (Rows(queries, dimensions), Rows(points, dimensions));
        Room(indices, (Int128)asked * Size(k));
        Room(distances, (Int128)asked * k);
        Check(zekit_nearest_buffers(
            Handle, Element<T>(), metric.Name(), dimensions, queries.Handle, queries.Offset, asked, points.Handle,
            points.Offset, count, k, indices.Handle, indices.Offset, distances.Handle, distances.Offset));
    }

    /// <summary>The <paramref name="k"/> nearest to each point among the others.</summary>
    public (int[,] Indices, T[,] Distances) NearestWithin<T>(T[,] points, int k, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        (int[,] indices, T[,] distances) = (new int[Height(points), Size(k)], new T[Height(points), k]);
        NearestWithin<T>(Flat(points), Width(points), k, Flat(indices), Flat(distances), metric);
        return (indices, distances);
    }

    /// <inheritdoc cref="NearestWithin{T}(T[,], int, Metric)"/>
    public void NearestWithin<T>(
        ReadOnlySpan<T> points, int dimensions, int k, Span<int> indices, Span<T> distances, Metric metric = Metric.Euclidean)
        where T : unmanaged
    {
        nint count = Rows(points.Length, dimensions);
        Room(indices.Length, (Int128)count * Size(k));
        Room(distances.Length, (Int128)count * k);
        fixed (void* input = points, found = indices, output = distances)
        {
            Check(zekit_nearest_within(Handle, Element<T>(), metric.Name(), dimensions, input, count, k, (uint*)found, output));
        }
    }

    /// <inheritdoc cref="NearestWithin{T}(T[,], int, Metric)"/>
    public void NearestWithin<T>(
        DeviceBuffer<T> points, int dimensions, int k, DeviceBuffer<uint> indices, DeviceBuffer<T> distances,
        Metric metric = Metric.Euclidean) where T : unmanaged
    {
        nint count = Rows(points, dimensions);
        Room(indices, (Int128)count * Size(k));
        Room(distances, (Int128)count * k);
        Check(zekit_nearest_within_buffers(
            Handle, Element<T>(), metric.Name(), dimensions, points.Handle, points.Offset, count, k, indices.Handle,
            indices.Offset, distances.Handle, distances.Offset));
    }

    private static Int128 Pairs(Int128 count) => (count * (count - 1)) >> 1;
}
