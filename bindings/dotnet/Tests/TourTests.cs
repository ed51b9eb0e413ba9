namespace Zekit.Tests;

internal static class TourTests
{
    private static Colony Square() => Colony.FromPoints(new double[,] { { 0, 0 }, { 1, 1 }, { 1, 0 }, { 0, 1 } }, device: Cpu);

    public static void PointsAndDistancesGiveTheirShortestTours()
    {
        using Colony square = Square().Set(new OptimizerOptions { Generations = 5 }).Set("evaporation", 0.5);
        Equal(StopReason.Generations, square.Run());
        Same([0, 2, 1, 3], square.GetBest().Order);
        Equal((5, 4.0), (square.Progress.Generations, square.GetBest().Length));
        square.Reset();
        Throws<ZekitException>(() => square.GetBest(), "no tour");

        using var streets = Colony.FromMatrix(new double[,] { { 0, 5, 1 }, { 1, 0, 5 }, { 5, 1, 0 } }, Cpu);
        Equal(StopReason.Generations, streets.Set("generations", "0").Step());
        Same([0, 2, 1], streets.GetBest().Order);
        Throws<ArgumentException>(() => Colony.FromMatrix(new double[2, 3]), "square");
        Equal("generations", Colony.ListOptions()[0].Name);
    }

    public static void ATokenCancelsAColony()
    {
        using Colony colony = Square().Set("seconds", 1e6);
        // Not disposed, since a report may still be on its way when the run ends.
        var source = new CancellationTokenSource();
        var progress = new Progress<OptimizerProgress>(_ => source.Cancel());
        Throws<OperationCanceledException>(() => colony.RunAsync(progress, source.Token).GetAwaiter().GetResult());
        Equal((StopReason.Cancelled, 4.0), (colony.State.Stop, colony.GetBest().Length));
    }
}
