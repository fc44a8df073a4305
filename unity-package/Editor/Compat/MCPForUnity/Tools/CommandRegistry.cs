#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditorInternal;
using UnityMcpNative;

namespace MCPForUnity.Editor.Tools
{
    /// <summary>
    /// Lets a script run a C# tool in place, on the main thread. The server need not run, but the user's switches and read-only
    /// mode hold as they do for a client.
    /// </summary>
    public static class CommandRegistry
    {
        private static Dictionary<string, Command>? commands;

        /// <summary>Of two commands with one name the later wins, as it does in the server.</summary>
        internal static Dictionary<string, Command> Commands
        {
            get
            {
                if (!InternalEditorUtility.CurrentThreadIsMainThread())
                    throw new InvalidOperationException("Tools can be found and run only on Unity's main thread.");
                if (commands == null)
                {
                    var found = new Discovery(_ => true, describes: true);
                    new AttributedClasses().Discover(found);
                    commands = found.Commands.OrderByDescending(command => command.IsBuiltIn).GroupBy(command => command.Name).ToDictionary(same => same.Key, same => same.Last());
                }

                return commands;
            }
        }

        /// <summary>Has no effect, because the commands are found when they are first needed.</summary>
        public static void Initialize() { }

        /// <summary>Returns a function that runs the command and gives its reply. It throws if the handler awaits something.</summary>
        public static Func<JObject, object> GetHandler(string commandName)
        {
            Command command = Find(commandName);
            return arguments => InvokeCommandAsync(command.Name, arguments).GetAwaiter().GetResult();
        }

        /// <summary>
        /// The task is complete already unless the handler awaits something. Blocking the main thread on such a task would freeze the
        /// Editor, so that throws instead. A refused call gives an <see cref="ErrorResponse"/>.
        /// </summary>
        /// <exception cref="InvalidOperationException">There is no such command, or this is not the main thread.</exception>
        public static Task<object> InvokeCommandAsync(string commandName, JObject? @params)
        {
            Command command = Find(commandName);
            try
            {
                object? result = Start(command, @params ?? new JObject());
                return Awaited.Of(result) switch
                {
                    null => Task.FromResult(result!),
                    { HasEnded: true } ended => Task.FromResult(ended.Result()!),
                    { } later => MainThreadTask.When(() => later.HasEnded, () => ReplyOf(later), command.Name),
                };
            }
            catch (Exception failure)
            {
                Exception cause = Answers.CauseOf(failure);
                return AsReply(cause) is { } reply ? Task.FromResult<object>(reply) : Task.FromException<object>(cause);
            }
        }

        private static Command Find(string name) => Commands.TryGetValue(name, out Command? command)
            ? command
            : throw new InvalidOperationException($"There is no C# command '{name}'. The server's own tools, such as those for scripts and the Console, need an MCP client or the CLI.");

        private static object? Start(Command command, JObject given)
        {
            JToken verdict = LoadedLibrary.Get().Control(new JObject { ["op"] = "admit_call", ["command"] = command.Describe(), ["arguments"] = given });
            if (verdict.Value<string>("code") is { } code)
                throw new ToolException(code, verdict.Value<string>("error")!);

            JObject arguments = command.IsTyped ? (JObject)verdict["arguments"]!.DeepClone() : given;
            TestActivity.RequireNoneFor(command, arguments);
            return command.Handler(arguments);
        }

        private static object ReplyOf(Awaited ended)
        {
            try
            {
                return ended.Result()!;
            }
            catch (Exception failure)
            {
                Exception cause = Answers.CauseOf(failure);
                return AsReply(cause) ?? throw new InvalidOperationException(cause.Message, cause);
            }
        }

        private static ErrorResponse? AsReply(Exception cause) => cause switch
        {
            IDeliberateFailure deliberate => new ErrorResponse(cause.Message, deliberate.Details) { Code = deliberate.Code },
            InvalidArgumentsException => new ErrorResponse(cause.Message) { Code = "invalid_argument" },
            _ => null,
        };
    }
}
