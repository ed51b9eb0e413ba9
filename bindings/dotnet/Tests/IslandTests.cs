namespace Zekit.Tests;

internal static class IslandTests
{
    private static Optimizer Island(long seed) => new(
        new Problem().AddVariable("x", -5, 5, length: 2).AddObjective("sum((x - 1)^2)"),
        "firefly",
        new() { Seed = seed, Population = 8, Generations = 6 },
        Cpu);

    public static void IslandsExchangeMigrants()
    {
        using Optimizer first = Island(1), second = Island(2);
        True(first.RunUntil(2) is null && second.RunUntil(2) is null);
        double[,] sent = first.SendMigrants(20);
        Equal(8, sent.GetLength(0));
        Same(first.GetBest().X, Flat(sent).Take(2));
        second.ReceiveMigrants(sent);
        second.ReceiveMigrants([1, 1]);
        True(first.RunUntil(9) == StopReason.Generations && second.RunUntil(9) == StopReason.Generations);
        Equal((2L, 65L), (second.Migrations, second.Progress.Evaluations));
        Front best = first.MergeFronts([first.GetFront(), second.GetFront()]);
        Same([1.0, 1.0], Flat(best.Points));
        Same([0.0], Flat(best.Values));
    }

    public static void BadArgumentsAreRefused()
    {
        using Optimizer island = Island(1);
        island.RunUntil(0);
        Throws<ArgumentException>(() => island.ReceiveMigrants(new double[2, 3]), "2 numbers, not 3");
        Throws<ArgumentOutOfRangeException>(() => island.RunUntil(-1));
        Throws<ZekitException>(() => island.MergeFronts([]), "none of the fronts");
    }

    public static void ATokenCancelsTheWayToAPause()
    {
        using Optimizer island = Island(1).Set("generations", 1e9);
        using var source = new CancellationTokenSource(TimeSpan.FromMilliseconds(50));
        Throws<OperationCanceledException>(() => island.RunUntil(long.MaxValue, source.Token));
        True(island.RunUntil(island.Progress.Generations + 1) is null);
    }
}
