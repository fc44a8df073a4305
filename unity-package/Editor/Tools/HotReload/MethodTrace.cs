#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>The latest calls of one method. Any thread may record a call.</summary>
    internal sealed class MethodTrace
    {
        private const int KeptCalls = 200;

        /// <summary>Further calls are only counted, so that tracing a busy method does not stall the game.</summary>
        private const int CallsPerTick = 200;

        private readonly string member;
        private readonly string[] parameters;
        private readonly bool hasResult;
        private readonly Queue<Call> calls = new Queue<Call>();
        private long callsInTick;
        private long skipped;
        private long recorded;

        public MethodTrace(Redirection method)
        {
            member = method.Member;
            parameters = Array.ConvertAll(method.Original.GetParameters(), parameter => parameter.Name ?? $"arg{parameter.Position}");
            hasResult = method.Original.ReturnType != typeof(void);
        }

        public void BeginTick() => Interlocked.Exchange(ref callsInTick, 0);

        public bool TryAdmit()
        {
            if (Interlocked.Increment(ref callsInTick) <= CallsPerTick)
                return true;

            Interlocked.Increment(ref skipped);
            return false;
        }

        public Call Begin(int frame, string thread, object? self, object?[] arguments, bool isMainThread)
        {
            var entry = new JObject { ["frame"] = frame, ["thread"] = thread };
            if (self != null)
                entry["this"] = TracedValue.Of(self, isMainThread);

            var named = new JObject();
            for (int index = 0; index < Math.Min(arguments.Length, parameters.Length); index++)
                named[parameters[index]] = TracedValue.Of(arguments[index], isMainThread);
            entry["arguments"] = named;

            lock (calls)
            {
                var call = new Call(++recorded + Interlocked.Read(ref skipped), entry, hasResult);
                if (calls.Count == KeptCalls)
                    calls.Dequeue();
                calls.Enqueue(call);
                return call;
            }
        }

        public JObject Read(string id, long? since, int count)
        {
            lock (calls)
            {
                long notRecorded = Interlocked.Read(ref skipped);
                IEnumerable<Call> page = since is null ? calls.Skip(calls.Count - count) : calls.Where(call => call.Number > since).Take(count);
                return new JObject
                {
                    ["trace"] = id,
                    ["member"] = member,
                    ["total_calls"] = recorded + notRecorded,
                    ["not_recorded"] = notRecorded,
                    ["calls"] = new JArray(page.Select(call => call.ToJson())),
                };
            }
        }

        public sealed class Call
        {
            private readonly JObject entry;
            private readonly bool hasResult;
            private volatile JObject outcome = new JObject { ["running"] = true };

            public Call(long number, JObject entry, bool hasResult) => (Number, this.entry, this.hasResult) = (number, entry, hasResult);

            public long Number { get; }

            public void End(object? result, Exception? failure, bool isMainThread) => outcome =
                failure != null ? new JObject { ["exception"] = TracedValue.Of(failure, isMainThread) }
                : hasResult ? new JObject { ["result"] = TracedValue.Of(result, isMainThread) }
                : new JObject();

            public JObject ToJson() => new JObject(entry.Properties().Concat(outcome.Properties()).Prepend(new JProperty("call", Number)));
        }
    }
}
