namespace Zekit.Tests;

/// <summary>An array's overload calls the span's, so each operation is tried on an array and on buffers.</summary>
internal static class ArrayTests
{
    private static readonly Workspace s_work = new(Cpu);

    /// <summary>Holds both the result for arrays and what is written to a buffer to the expected one.</summary>
    private static void Both<T>(T[] expected, IEnumerable<T> fromArrays, Action<DeviceBuffer<T>> write) where T : unmanaged
    {
        Same(expected, fromArrays);
        DeviceBuffer<T> output = Zeros<T>(expected.Length);
        write(output);
        Same(expected, output.ToArray());
    }

    private static IEnumerable<uint> Unsigned(IEnumerable<int> values) => values.Select(value => (uint)value);

    public static void SortsAsLinqDoes()
    {
        var random = new Random(2);
        foreach (int length in new[] { 0, 1, 33, 5000 })
        {
            long[] keys = [.. Enumerable.Range(0, length).Select(_ => random.NextInt64(-50, 50))];
            int[] order = [.. Enumerable.Range(0, length).OrderByDescending(index => keys[index])];
            Both(
                [.. Unsigned(order)], Unsigned(s_work.ArgSort(keys, Order.Descending)),
                it => s_work.ArgSort(Slice(keys), it, Order.Descending));
            int[] values = [.. Enumerable.Range(0, length)];
            (DeviceBuffer<long> buffer, DeviceBuffer<int> moved) = (Slice(keys), Slice(values));
            s_work.Sort(keys[..], values, Order.Descending);
            s_work.Sort(buffer, moved, Order.Descending);
            Same(order, values);
            Same(order, moved.ToArray());
            long[] sorted = [.. keys.Order()];
            s_work.Sort(keys);
            s_work.Sort(buffer);
            Same(sorted, keys);
            Same(sorted, buffer.ToArray());
        }
    }

    public static void ReducesScansCompactsAndCounts()
    {
        float[] x = [3, -1, 4, 2];
        bool[] flags = [true, false, false, true];
        Both([8], [s_work.Reduce(x, Reduction.Sum)], it => s_work.Reduce(Slice(x), Reduction.Sum, it));
        Both([1L], [s_work.ArgMin(x)], it => s_work.ArgMin(Slice(x), it));
        Both([2L], [s_work.ArgMax(x)], it => s_work.ArgMax(Slice(x), it));
        Both([0, 3, 2, 6], s_work.Scan(x, Prefix.Exclusive), it => s_work.Scan(Slice(x), it, Prefix.Exclusive));
        Both([0, 3], s_work.Histogram(x, 0, 4, 2), it => s_work.Histogram(Slice(x), 0, 4, it));
        (DeviceBuffer<float> kept, DeviceBuffer<uint> places) = (Zeros<float>(4), Zeros<uint>(4));
        int[] indices = new int[4];
        Both([2L], [s_work.Compact(x, flags).Length], it => s_work.Compact(Slice(x), Slice(flags), kept, it));
        Both([2L], [s_work.CompactIndices(flags, indices)], it => s_work.CompactIndices(Slice(1, 0, 0, 256), places, it));
        True(s_work.Compact(x, flags) is [3, 2] && kept.ToArray() is [3, 2, ..]);
        True(indices is [0, 3, ..] && places.ToArray() is [0, 3, ..]);
    }

    public static void RandomFillsFollowTheirSeedAndPosition()
    {
        double[] x = new double[1000];
        s_work.RandomUniform(x, 2, 4, seed: 5);
        True(x.Min() is >= 2 and < 2.1 && x.Max() is > 3.9 and < 4);
        Both(x[10..], x[10..], it => s_work.RandomUniform(it, 2, 4, seed: 5, position: 10));
        s_work.RandomNormal(x, 100, 1, seed: 5);
        Near(100, x.Average(), 0.2);
        Both(x[10..], x[10..], it => s_work.RandomNormal(it, 100, 1, seed: 5, position: 10));
        int[] dice = new int[1000];
        s_work.RandomIntegers(dice, 1, 6, seed: 5);
        Same([1, 2, 3, 4, 5, 6], dice.Distinct().Order());
        Both(dice[10..], dice[10..], it => s_work.RandomIntegers(it, 1, 6, seed: 5, position: 10));
    }

    public static void MeasuresDistances()
    {
        double[,] points = { { 0, 0 }, { 3, 4 }, { 9, 12 } }, query = { { 3, 5 } };
        (DeviceBuffer<double> p, DeviceBuffer<double> q) = (Slice(Flat(points)), Slice(Flat(query)));
        Both([0, 5, 15, 5, 0, 10, 15, 10, 0], Flat(s_work.DistanceMatrix(points)), it => s_work.DistanceMatrix(p, 2, it));
        Both(
            [25, 225, 100], s_work.CondensedDistances(points, Metric.SqEuclidean),
            it => s_work.CondensedDistances(p, 2, it, Metric.SqEuclidean));
        Both(
            [8, 1, 13], Flat(s_work.DistancesBetween(query, points, Metric.Manhattan)),
            it => s_work.DistancesBetween(q, p, 2, it, Metric.Manhattan));
        Both<uint>(
            [1, 0], Unsigned(Flat(s_work.Nearest(query, points, 2).Indices)),
            it => s_work.Nearest(q, p, 2, 2, it, Zeros<double>(2)));
        Both(
            [5, 5, 10], Flat(s_work.NearestWithin(points, 1).Distances),
            it => s_work.NearestWithin(p, 2, 1, Zeros<uint>(3), it));
    }

    public static void MovesBodies()
    {
        var law = ForceLaw.Gravity(constant: 1);
        double[,] positions = { { 0, 0, 0 }, { 2, 0, 0 } }, velocities = { { 0, 1, 0 }, { 0, 0, 0 } };
        double[] masses = [4, 8];
        (DeviceBuffer<double> x, DeviceBuffer<double> v, DeviceBuffer<double> m) =
            (Slice(Flat(positions)), Slice(Flat(velocities)), Slice(masses));
        (DeviceBuffer<double> pull, DeviceBuffer<double> energy) = (Zeros<double>(6), Zeros<double>(2));
        s_work.Accelerations(law, x, m, pull);
        Near(-1, pull.ToArray()[3]);
        Near(2, s_work.Accelerations(law, positions, masses)[0, 0]);
        Near(-2, s_work.Accelerations(ForceLaw.Repulsion(0.5), new double[,] { { 0, 0 }, { 2, 0 } }, masses)[0, 0]);
        s_work.Energy(law, x, v, m, energy);
        Near(2 - 16, energy.ToArray().Sum());
        Near(2, s_work.Energy(law, positions, velocities, masses).Kinetic);
        Near(-16, s_work.Energy(law, positions, null, masses).Potential);
        s_work.Leapfrog(law, positions, velocities, masses, step: 0.5, steps: 1);
        s_work.Leapfrog(law, x, v, m, step: 0.5, steps: 1);
        Near(0.25, positions[0, 0]);
        Same(Flat(velocities), v.ToArray());
    }

    public static void RanksPoints()
    {
        float[,] points = { { 1, -3 }, { 3, -1 }, { 3, -1 }, { 4, -4 } };
        Sense[] senses = [Sense.Min, Sense.Max];
        DeviceBuffer<float> p = Slice(Flat(points));
        Both<uint>([0, 0, 0, 1], Unsigned(s_work.ParetoRanks(points, senses)), it => s_work.ParetoRanks(p, 2, it, senses));
        Both<uint>(
            [0, 0, 0, 3], Unsigned(s_work.DominanceCounts(points, senses)),
            it => s_work.DominanceCounts(p, 2, it, senses));
        Both(
            [1u, 1u, 0u, 0u], s_work.NonDominated(points, Duplicates.First, senses).Select(Convert.ToUInt32),
            it => s_work.NonDominated(p, 2, it, Duplicates.First, senses));
        double[,] front = { { 0, 4, 7 }, { 1, 2, 7 }, { 3, 1, 7 }, { 4, 0, 7 } };
        const double Edge = double.PositiveInfinity;
        Both([Edge, 1.5, 1.25, Edge], s_work.Crowding(front), it => s_work.Crowding(Slice(Flat(front)), 3, it));
        Both(
            [Edge, 2, Edge, Edge], s_work.Crowding(front, [0, 0, 0, 1]),
            it => s_work.Crowding(Slice(Flat(front)), 3, it, Slice<uint>(0, 0, 0, 1)));
    }

    public static void ScoresFronts()
    {
        double[,] points = { { 1, 3 }, { 3, 1 }, { 6, 6 } }, goal = { { 0, 4 } };
        (DeviceBuffer<double> p, DeviceBuffer<double> g) = (Slice(Flat(points)), Slice(Flat(goal)));
        Same([5, 5], [s_work.Hypervolume(points, [4, 4]), s_work.Hypervolume(p, [4, 4])]);
        Both([2, 2, 0], s_work.HypervolumeContributions(points, [4, 4]), it => s_work.HypervolumeContributions(p, [4, 4], it));
        Estimate estimate = s_work.EstimateHypervolume(points, [4, 4], samples: 10_000, seed: 3);
        Equal(estimate, s_work.EstimateHypervolume(p, [4, 4], samples: 10_000, seed: 3));
        True(estimate.StandardError is > 0 and < 0.1 && Math.Abs(estimate.Value - 5) < 5 * estimate.StandardError);
        Near(Math.Sqrt(2), s_work.Measure(Indicator.Igd, points, goal));
        Near(1, s_work.Measure(Indicator.IgdPlus, p, g, 2));
        Near(1, s_work.Measure(Indicator.EpsilonAdditive, points, goal));
        Near(Math.Sqrt(2), s_work.Measure(Indicator.GD, goal, points));
    }

    public static void ATokenEndsAHypervolumeThatWouldTakeYears()
    {
        double[] points = new double[2000 * 20];
        s_work.RandomUniform(points, 0, 1, seed: 1);
        using var source = new CancellationTokenSource(TimeSpan.FromMilliseconds(20));
        OperationCanceledException cancelled = Throws<OperationCanceledException>(
            () => s_work.Hypervolume<double>(points, Enumerable.Repeat(2.0, 20).ToArray(), cancellationToken: source.Token));
        Equal(source.Token, cancelled.CancellationToken);
    }

    public static void WrongShapesAreRefusedBeforeAnythingIsWritten()
    {
        float[] six = new float[6], five = new float[5];
        Throws<ArgumentException>(() => s_work.Scan<float>(six, five), "sums has 5 elements, and needs at least 6");
        Throws<ArgumentException>(() => s_work.Scan(Slice(six), Slice(six).Slice(0, 5)), "sums has 5");
        Throws<ArgumentException>(() => s_work.Sort(six, five), "values has 5");
        Throws<ArgumentException>(() => s_work.DistanceMatrix<float>(five, 2, six), "whole rows of 2");
        Throws<ArgumentException>(() => s_work.DistanceMatrix<float>(six, 0, six), "not 0");
        Throws<ArgumentException>(() => s_work.DistanceMatrix<float>(six, 2, new float[8]), "at least 9");
        Throws<ArgumentException>(() => s_work.DistancesBetween(new float[2, 2], new float[1, 4]), "columns has 4 columns");
        Throws<ArgumentException>(() => s_work.Hypervolume(new float[2, 2], [1]), "reference has 1");
        Throws<ArgumentException>(() => s_work.Accelerations(ForceLaw.Gravity(1), new float[3, 2], [1, 1]), "positions");
        Throws<ArgumentOutOfRangeException>(() => s_work.Sort(six, (Order)2), "Order");
        Throws<ArgumentNullException>(() => s_work.Sort((float[])null!), "keys");
        Throws<NotSupportedException>(() => s_work.Sort(new short[1]), "Int16");
    }
}
