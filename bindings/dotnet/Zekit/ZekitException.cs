namespace Zekit;

/// <summary>
/// A failure for which .NET has no exception of its own, such as a mistake in a formula or a lost device.
/// </summary>
public sealed class ZekitException(ZekitStatus status, string message) : Exception(message)
{
    /// <summary>The kind of failure.</summary>
    public ZekitStatus Status { get; } = status;
}
