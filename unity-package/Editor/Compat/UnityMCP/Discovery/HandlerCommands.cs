#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityMCP.Editor.Core;
using UnityMCP.Editor.Resources;
using UnityMcpNative;

namespace UnityMCP.Editor
{
    /// <summary>Turns command handlers and resource handlers into commands.</summary>
    internal sealed class HandlerCommands : CommandSource
    {
        private static McpServer Server => McpEditorInitializer.Instance.Server;

        public override bool TakesRegistrations => true;

        public override void Discover(Discovery discovery)
        {
            // Most projects have no handlers, and this check is far less code for Mono to compile than the registries.
            bool hasClasses = discovery.Among(TypeCache.GetTypesDerivedFrom<IMcpCommandHandler>()).Count > 0
                || discovery.Among(TypeCache.GetTypesDerivedFrom<IMcpResourceHandler>()).Count > 0;
            if (hasClasses || Catalogue.HasRegistrations)
                AddAll(discovery);
        }

        private static void AddAll(Discovery discovery)
        {
            Server.CommandHandlers.AddTo(discovery, Tool);
            Server.ResourceHandlers.AddTo(discovery, Resource);
        }

        private static Command Tool(Registered<IMcpCommandHandler> registered)
        {
            IMcpCommandHandler handler = registered.Handler;
            List<McpHandlerAction> actions = (handler.Actions ?? Array.Empty<McpHandlerAction>()).ToList();
            if (actions.Exists(each => string.IsNullOrEmpty(each.Action)))
                throw new BridgeException("one of its Actions has no name. Give it one.");

            string[] Named(bool safe) => actions.Where(each => each.Idempotency == McpIdempotency.Safe == safe).Select(each => each.Action).ToArray();
            string known = actions.Count > 0 ? $", such as: {string.Join(", ", actions.Select(each => each.Action))}" : "";
            Parameter[] parameters =
            {
                new Parameter("action", typeof(string)) { Description = $"What to do{known}.", IsRequired = true },
                new Parameter("parameters", typeof(JObject)) { Description = "The action's parameters." },
            };

            // The package's own handlers do what its tools do, so the default tool list leaves them out.
            bool isBuiltIn = BuiltIn.Covers(handler.GetType());
            return new Command(registered.Key, handler.GetType(), arguments => Execute(registered, arguments))
            {
                IsListed = !isBuiltIn,
                Group = isBuiltIn ? "handlers" : null,
                Kind = CommandKind.Handler,
                Description = handler.Description is { Length: > 0 } description ? description : $"Handler: {registered.Key}",
                BuildSchema = () => Schemas.Of(parameters, isTyped: true),
                IsTyped = true,
                IsReadOnly = handler.Idempotency == McpIdempotency.Safe && Named(safe: false).Length == 0,
                ReadOnlyActions = Named(safe: true).Except(Named(safe: false), StringComparer.OrdinalIgnoreCase).ToArray(),
                IsEnabledByDefault = registered.IsEnabledByDefault,
            };
        }

        private static JObject? Execute(Registered<IMcpCommandHandler> registered, JObject arguments)
        {
            JObject parameters = arguments["parameters"] as JObject ?? new JObject();

            // Detach the parameters, so that they are not copied when a handler puts them in its reply, and the
            // JSON paths in its errors start at them.
            arguments["parameters"] = null;
            return Server.Execute(registered, arguments.Value<string>("action")!, parameters);
        }

        private static Command Resource(Registered<IMcpResourceHandler> registered)
        {
            IMcpResourceHandler handler = registered.Handler;
            return new Command("resource:" + registered.Key, handler.GetType(), parameters => Server.Fetch(registered, parameters))
            {
                Kind = CommandKind.ResourceHandler,
                Description = handler.Description is { Length: > 0 } description ? description : $"Resource: {registered.Key}",
                Uri = handler.ResourceUri is { Length: > 0 } uri ? uri : throw new BridgeException($"its ResourceUri is empty. Give it one, such as unity://{registered.Key}."),
                IsReadOnly = true,
                IsEnabledByDefault = registered.IsEnabledByDefault,
            };
        }
    }
}
