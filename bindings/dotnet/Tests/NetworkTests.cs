namespace Zekit.Tests;

internal static class NetworkTests
{
    /// <summary>Vogels and Abbott's network, a tenth of the size.</summary>
    private static (Network Network, SpikeRecord Spikes) Cuba(NetworkOptions? options = null)
    {
        var network = new Network(options ?? new() { Seed = 7 }, Cpu);
        Population cells = network.AddNeurons(
            "cells", 400, "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\ndge/dt = -ge/5\ndgi/dt = -gi/10",
            "v > -50", "v = -60", "5");
        cells.Set("v", "-60 + 10*rand()");
        network.Connect("excite", cells[..320], cells, ConnectionRule.Probability(0.2), "ge += 1.62");
        network.Connect("inhibit", cells[^80..], cells, ConnectionRule.Probability(0.2), "gi -= 9");
        return (network, cells.RecordSpikes());
    }

    public static void AGermanLocaleChangesNothing()
    {
        int[] expected = Fired();
        True(expected.Length > 0);
        Same(expected, InGerman(Fired));

        static int[] Fired()
        {
            (Network network, SpikeRecord record) = Cuba(new() { Seed = 7, TimeStep = 0.25, Precision = Precision.F32 });
            network.Run(50);
            Equal(new(200, 50, "cpu:0", Precision.F32), network.State);
            return record.Read().Neurons;
        }
    }

    public static void ACheckpointGivesTheSameSpikesAgain()
    {
        (Network network, SpikeRecord record) = Cuba();
        network.Step(500);
        string path = Path.GetTempFileName();
        byte[] checkpoint = network.Save();
        network.Save(path);
        network.ClearRecords();
        network.Run(50);
        Spikes expected = record.Read();
        True(expected.Count > 0 && expected.Times[0] >= 50);
        foreach (Action restore in new Action[] { () => network.Restore(checkpoint), () => network.Restore(path) })
        {
            restore();
            network.Run(50);
            Same(expected.Neurons, record.Read().Neurons);
        }
        File.Delete(path);
    }

    public static void ListedSpikesReachListedTargetsAfterTheirDelays()
    {
        using var network = new Network(new() { TimeStep = 1 }, Cpu);
        SpikeList input = network.AddSpikeList("input", 2);
        Population cells = network.AddNeurons("cells", 4, "v : 1");
        Projection synapses = network.Connect("synapses", input, cells[1..], [1, 0], [0, 2], "v += w", equations: "w : 1");
        input.SetSpikes([0, 1], [1, 2]);
        synapses.Set("w", [2, 3]);
        synapses[1..].Set("delay", 4);
        SampleRecord trace = cells[1..][2..].Record("v");
        network.Run(8);
        Same([0, 2, 0, 3], cells.Get("v"));
        Samples samples = trace.Read();
        Same([0, 1, 2, 3, 4, 5, 6, 7], samples.Times);
        Same([0, 0, 0, 0, 0, 0, 3, 3], samples.Values.Cast<double>());
        True(synapses.GetSynapses() is ([1, 0], [0, 2]) && synapses[^1..].GetSynapses() is ([0], [2]));
        trace.Stop();
        Throws<ArgumentException>(() => trace.Read(), "cells[3:4].v");
    }

    public static void EachRuleAndIntegratorReachesTheLibrary()
    {
        using var network = new Network(new() { TimeStep = 1 }, Cpu);
        const string Decay = "dv/dt = (1 - v)/tau";
        network.Set("tau", 2);
        Population[] all =
            [.. Enum.GetValues<Integrator>().Select(it => network.AddNeurons($"{it}", 4, Decay, method: it))];
        ConnectionRule[] rules =
            [ConnectionRule.OneToOne, ConnectionRule.AllToAll, ConnectionRule.InDegree(2), ConnectionRule.OutDegree(3)];
        Same([4, 16, 8, 12], rules.Select(rule => network.Connect(rule.Name, all[0], all[0], rule).Count));
        Equal(12, network.Connect("others", all[0], all[0], ConnectionRule.AllToAll, autapses: false).Count);
        network.Step();
        double exact = 1 - Math.Exp(-0.5);
        double[] expected = [exact, 0.5, exact, 0.375, 151.0 / 384];
        for (int index = 0; index < all.Length; index++)
        {
            Near(expected[index], all[index].Get("v")[3]);
        }
    }

    public static void CopiesHaveTheirOwnParametersAndShareSeries()
    {
        using var network = new Network(new() { Copies = 2, TimeStep = 1, SharesNoise = true }, Cpu);
        Population cells = network.AddNeurons("cells", 2, "dv/dt = gain*I + J", method: Integrator.Euler);
        Population noise = network.AddPoisson("noise", 1000, hertz: 100);
        cells.Set("gain", new double[,] { { 1 }, { 10 } });
        cells.SetSeries("I", [1, 2], interval: 5);
        cells.SetSeries("J", new double[,] { { 0, 100 } }, interval: 1);
        (SpikeRecord spikes, SampleRecord rate) = (noise.RecordSpikes(), noise.RecordRate(every: 10));
        network.Run(10);
        Same([15, 1015, 150, 1150], cells.Get("v"));
        Equal(spikes.Count, 2 * spikes.Read().Copies.Sum());
        Near(100, rate.Read().Values[0, 1, 0], 15);
    }

    public static async Task ARunEndsByATokenAnExceptionOrDisposal()
    {
        Network network = Cuba().Network;
        using var source = new CancellationTokenSource();
        Task run = network.RunAsync(1e8, new Reporter<double>(_ => source.Cancel()), source.Token);
        await Task.WhenAny(run);
        True(run.IsCanceled && network.State.Steps > 0);
        var failure = new FormatException();
        Equal(failure, Throws<FormatException>(() => network.Run(1e8, new Reporter<double>(_ => throw failure))));
        network.Cancel();
        Throws<OperationCanceledException>(() => network.Step());
        double done = 0;
        network.Run(1, new Reporter<double>(fraction => done = fraction));
        Equal(1, done);
        Throws<OperationCanceledException>(() => network.Run(1e8, new Reporter<double>(_ => network.Dispose())));
    }

    public static void ANetworkRunsInsideAnObjective()
    {
        using var network = new Network(device: Cpu);
        network.AddPoisson("noise", 1, hertz: 1);
        using Optimizer optimizer = OptimizerTests.Search(OptimizerTests.Box().AddObjective(x =>
        {
            network.Step();
            return x[0];
        }));
        int reports = 0;
        optimizer.Run(new Reporter<OptimizerProgress>(_ => reports++));
        True(network.State.Steps == 51 * 32 && reports < 60);
    }

    public static void FailuresNameTheirCause()
    {
        using Network network = new(device: Cpu), other = new(device: Cpu);
        Population cells = network.AddNeurons("cells", 2, "dv/dt = -v/tau"), strangers = other.AddPoisson("cells", 2, 1);
        Throws<ArgumentException>(() => network.Run(1), "tau");
        Throws<ZekitException>(() => network.AddNeurons("bad", 1, "dv/dt = (v"));
        Throws<ArgumentOutOfRangeException>(() => _ = cells[1..][..2], "cells[1:2]");
        Throws<ArgumentException>(() => network.Connect("x", strangers, cells, ConnectionRule.OneToOne), "another network");
        Throws<ArgumentException>(() => network.Connect("x", cells, cells, [0], [0, 1]), "targets has 2");
        Throws<ArgumentOutOfRangeException>(() => network.Connect("x", cells, cells, [-1], [0]), "sources[0]");
        Throws<ArgumentOutOfRangeException>(() => cells.Record("v", every: 0), "every");
    }
}
