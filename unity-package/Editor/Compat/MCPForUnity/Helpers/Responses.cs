#nullable enable
using Newtonsoft.Json;

namespace MCPForUnity.Editor.Helpers
{
    // A tool's reply. The response classes also have lower-case properties, for code that uses them like anonymous objects.

    public interface IMcpResponse
    {
        bool Success { get; }
    }

    public sealed class SuccessResponse : IMcpResponse
    {
        public SuccessResponse(string message, object? data = null) => (Message, Data) = (message, data);

        [JsonProperty(nameof(success))]
        public bool Success => true;

        [JsonProperty("message")]
        public string Message { get; }

        [JsonProperty(nameof(data), NullValueHandling = NullValueHandling.Ignore)]
        public object? Data { get; }

        [JsonIgnore]
        public bool success => Success;

        [JsonIgnore]
        public object? data => Data;
    }

    public sealed class ErrorResponse : IMcpResponse
    {
        public ErrorResponse(string messageOrCode, object? data = null) => (Code, Error, Data) = (messageOrCode, messageOrCode, data);

        [JsonProperty(nameof(success))]
        public bool Success => false;

        [JsonProperty(nameof(code))]
        public string Code { get; internal set; }

        [JsonProperty(nameof(error))]
        public string Error { get; }

        [JsonProperty(nameof(data), NullValueHandling = NullValueHandling.Ignore)]
        public object? Data { get; }

        [JsonIgnore]
        public bool success => Success;

        [JsonIgnore]
        public string code => Code;

        [JsonIgnore]
        public string error => Error;

        [JsonIgnore]
        public object? data => Data;
    }

    /// <summary>
    /// Asks the server to call the handler again, in a tool that sets <c>RequiresPolling</c>. The message
    /// reaches the client as progress.
    /// </summary>
    public sealed class PendingResponse : IMcpResponse
    {
        public PendingResponse(string message = "", double pollIntervalSeconds = 1.0, object? data = null) =>
            (Message, PollIntervalSeconds, Data) = (string.IsNullOrEmpty(message) ? null : message, pollIntervalSeconds, data);

        [JsonProperty(nameof(success))]
        public bool Success => true;

        [JsonProperty(nameof(_mcp_status))]
        public string Status => "pending";

        [JsonProperty(nameof(_mcp_poll_interval))]
        public double PollIntervalSeconds { get; }

        [JsonProperty(nameof(message), NullValueHandling = NullValueHandling.Ignore)]
        public string? Message { get; }

        [JsonProperty(nameof(data), NullValueHandling = NullValueHandling.Ignore)]
        public object? Data { get; }

        [JsonIgnore]
        public bool success => Success;

        [JsonIgnore]
        public string _mcp_status => Status;

        [JsonIgnore]
        public double _mcp_poll_interval => PollIntervalSeconds;

        [JsonIgnore]
        public string? message => Message;

        [JsonIgnore]
        public object? data => Data;
    }
}
