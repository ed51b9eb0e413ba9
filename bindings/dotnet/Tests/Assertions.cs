using System.Globalization;
using System.Runtime.CompilerServices;

namespace Zekit.Tests;

internal sealed class SkipException(string reason) : Exception(reason);

internal sealed class AssertionException(string message) : Exception(message);

/// <summary>Reports on the caller's thread, where Progress would post to the pool.</summary>
internal sealed class Reporter<T>(Action<T> report) : IProgress<T>
{
    public void Report(T value) => report(value);
}

internal static class Assertions
{
    public static Device Cpu { get; } = Device.Open("cpu");

    public static void True(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        if (!condition)
        {
            throw new AssertionException($"not true: {text}");
        }
    }

    public static void Equal<T>(T expected, T found) =>
        True(EqualityComparer<T>.Default.Equals(expected, found), $"{found} is {expected}");

    public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> found)
    {
        T[] all = [.. found];
        True(expected.SequenceEqual(all), $"[{string.Join(' ', all)}] is [{string.Join(' ', expected)}]");
    }

    public static void Near(double expected, double found, double tolerance = 1e-12) =>
        True(Math.Abs(expected - found) <= tolerance, $"{found} is within {tolerance} of {expected}");

    public static T Throws<T>(Action action, string cause = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            True(exception.Message.Contains(cause), $"\"{exception.Message}\" says \"{cause}\"");
            return exception;
        }
        throw new AssertionException($"no {typeof(T).Name} was thrown");
    }

    public static T[] Flat<T>(T[,] matrix) => [.. matrix.Cast<T>()];

    /// <summary>A buffer that starts past other elements, so that an offset which is dropped shows.</summary>
    public static DeviceBuffer<T> Slice<T>(params T[] values) where T : unmanaged =>
        Cpu.Upload<T>([.. new T[256], .. values]).Slice(256);

    public static DeviceBuffer<T> Zeros<T>(int length) where T : unmanaged => Slice(new T[length]);

    public static void CollectGarbage()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    public static T InGerman<T>(Func<T> work)
    {
        CultureInfo usual = CultureInfo.CurrentCulture;
        CultureInfo.CurrentCulture = new("de-DE");
        try
        {
            Equal("0,75", $"{0.75}");
            return work();
        }
        finally
        {
            CultureInfo.CurrentCulture = usual;
        }
    }

    public static string FromScript(string variable) =>
        Environment.GetEnvironmentVariable(variable) ?? throw new SkipException("needs test.sh");

    /// <summary>One line of what tests/bindings/reference.c printed.</summary>
    public static string[] Reference(string name) =>
        File.ReadLines(FromScript("ZEKIT_REFERENCE")).Select(line => line.Split(' ')).Single(words => words[0] == name)[1..];

    public static string Bits(double value) =>
        BitConverter.DoubleToUInt64Bits(value).ToString("x16", CultureInfo.InvariantCulture);
}
