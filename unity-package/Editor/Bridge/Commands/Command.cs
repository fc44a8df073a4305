#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>Something that the server can ask this domain to run. Each public API turns its own declarations into these.</summary>
    internal sealed class Command
    {
        private JObject? schema;

        public Command(string name, Type source, Func<JObject, object?> handler) => (Name, Source, Handler, HandlerClasses) = (name, source, handler, new[] { source });

        public string Name { get; }
        public Type Source { get; }

        /// <summary>Runs on the main thread. It may return a task.</summary>
        public Func<JObject, object?> Handler { get; }

        /// <summary>The classes whose methods the handler calls. The actions of a tool may be in several.</summary>
        public IReadOnlyList<Type> HandlerClasses { get; set; }

        public string Kind { get; set; } = CommandKind.Tool;
        public string Description { get; set; } = "";

        /// <summary>The server checks a call's arguments, so running a command needs no schema.</summary>
        public Func<JObject> BuildSchema { get; set; } = () => new JObject { ["type"] = "object" };

        public JObject Schema => schema ??= BuildSchema();

        /// <summary>True if the handler reads only its declared arguments.</summary>
        public bool IsTyped { get; set; }

        public bool IsBuiltIn => BuiltIn.Covers(Source);
        public bool IsReadOnly { get; set; }

        /// <summary>The values of <c>action</c> that change nothing, for a command that is not read-only as a whole.</summary>
        public IReadOnlyList<string> ReadOnlyActions { get; set; } = Array.Empty<string>();

        /// <summary>The values of <c>action</c> that Undo reverts completely. "*" stands for every call.</summary>
        public IReadOnlyList<string> UndoableActions { get; set; } = Array.Empty<string>();

        public IReadOnlyList<string> PolledActions { get; set; } = Array.Empty<string>();
        public IReadOnlyList<string> UrgentActions { get; set; } = Array.Empty<string>();
        public int MaxPollSeconds { get; set; }
        public string? Group { get; set; }
        public bool IsListed { get; set; } = true;
        public bool RunsCode { get; set; }

        /// <summary>If true, the server handles <c>confirm</c> and <c>dry_run</c>. The schema must declare both.</summary>
        public bool IsDestructive { get; set; }

        public bool IsAlwaysLoaded { get; set; }
        public int? MaxResultChars { get; set; }
        public bool IsEnabledByDefault { get; set; } = true;
        public bool HasStructuredOutput { get; set; } = true;
        public (string Action, int MaxSeconds)? Polling { get; set; }

        /// <summary>The address of a resource. It is null for other commands.</summary>
        public string? Uri { get; set; }

        public bool MayChange(JObject arguments) => !IsReadOnly && !(arguments["action"] is JValue { Value: string action } && ReadOnlyActions.Contains(action));

        public JObject Describe() => Describe(Schema);

        /// <summary>This does not keep the schema, because all the schemas together take megabytes as objects.</summary>
        public string DescribeAsText() => Json.Write(Describe(schema ?? BuildSchema()));

        private JObject Describe(JObject shownSchema) => new JObject
        {
            ["name"] = Name,
            ["kind"] = Kind,
            ["description"] = Description,
            ["source"] = Source.FullName,
            ["assembly"] = Source.Assembly.GetName().Name,
            ["built_in"] = IsBuiltIn,
            ["schema"] = shownSchema,
            ["typed"] = IsTyped,
            ["read_only"] = IsReadOnly,
            ["read_only_actions"] = new JArray(ReadOnlyActions),
            ["undoable_actions"] = new JArray(UndoableActions),
            ["polled_actions"] = new JArray(PolledActions),
            ["urgent_actions"] = new JArray(UrgentActions),
            ["max_poll_seconds"] = Math.Max(0, MaxPollSeconds),
            ["group"] = Group,
            ["unlisted"] = !IsListed,
            ["runs_code"] = RunsCode,
            ["destructive"] = IsDestructive,
            ["always_load"] = IsAlwaysLoaded,
            ["max_result_chars"] = MaxResultChars,
            ["enabled_by_default"] = IsEnabledByDefault,
            ["structured_output"] = HasStructuredOutput,
            ["polling"] = Polling is var (action, maxSeconds) ? new JObject { ["action"] = action, ["max_seconds"] = Math.Max(0, maxSeconds) } : null,
            ["uri"] = Uri,
        };
    }
}
