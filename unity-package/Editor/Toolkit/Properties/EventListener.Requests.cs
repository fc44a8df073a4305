#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine.Events;
using Mode = UnityEngine.Events.PersistentListenerMode;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    // Sets and shows a listener as a whole, in the terms of a ListenerRequest and not by its serialized fields.
    internal sealed partial class EventListener
    {
        /// <param name="eventName">Errors name the event by this.</param>
        public EventListener(SerializedProperty call, Type? eventType, string eventName) : this(call, eventType, new HashSet<string>()) =>
            (path, targetKey, argumentKey) = (eventName, "receiver", "argument");

        public Object? Receiver => Field(Target).objectReferenceValue;
        public string Method => Field(MethodName).stringValue;
        public object?[] References => new object?[] { Receiver, SavedMode == Mode.Object ? Argument(Mode.Object).objectReferenceValue : null };

        /// <summary>This is null if the method gets no saved argument.</summary>
        public JToken? SavedArgument => SavedMode switch
        {
            Mode.Object => Resolver.Describe(Argument(Mode.Object).objectReferenceValue),
            Mode.Int => Argument(Mode.Int).intValue,
            Mode.Float => Values.Show(Argument(Mode.Float).floatValue),
            Mode.String => Argument(Mode.String).stringValue,
            Mode.Bool => Argument(Mode.Bool).boolValue,
            _ => (JToken?)null,
        };

        /// <summary>The call on one line, such as <c>Menu: GameObject.SetActive(false)</c>.</summary>
        public string Summary => Receiver is { } receiver && receiver != null
            ? $"{Resolver.Shortened(receiver.name)}: {receiver.GetType().Name}.{Resolver.Shortened(Method)}({ShownArgument})"
            : $"nothing: {Resolver.Shortened(Method)}({ShownArgument})";

        private Mode SavedMode => (Mode)Field(ModeField).intValue;

        private string ShownArgument => SavedMode == Mode.EventDefined ? string.Join(", ", eventArguments.Select(type => $"the event's {type.Name}"))
            : SavedArgument is { } saved ? Resolver.Shortened(Json.Write(saved is JObject reference ? reference["name"]! : saved))
            : "";

        private string? Problem => Receiver is not { } receiver || receiver == null ? "It never runs, because it has no receiver."
            : !MethodsOf(receiver).Any(method => method.Name == Method && Fits(method, SavedMode)) ? $"It never runs, because {receiver.GetType().Name} has no such method."
            : null;

        public bool CallsSameMethodAs(EventListener other) => Receiver == other.Receiver && Method == other.Method && SavedMode == other.SavedMode;

        public void Assign(ListenerRequest request)
        {
            Object target = Values.To<Object>(request.Receiver, targetKey) ?? throw Values.Invalid(targetKey, request.Receiver, "the object that has the method");
            (Mode mode, Type? taken) = Bind(target, request.Method, ModesFor(request.Argument));
            if (request.State is { } state)
                Field(State).intValue = (int)state;
            if (request.Argument is null || !ArgumentTypes.ContainsKey(mode))
                return;

            object? value = Values.To(taken!, request.Argument, argumentKey);
            SerializedProperty saved = Argument(mode);
            SerializedLeaf.For(saved, taken)!.Set(saved, value is int whole ? (long)whole : value);
        }

        public JObject Show()
        {
            var shown = new JObject { ["call"] = Summary, ["receiver"] = Receiver is { } receiver && receiver != null ? ObjectIds.Of(receiver) : null };
            if (Field(State).intValue != (int)UnityEventCallState.RuntimeOnly)
                shown["state"] = Values.Show((UnityEventCallState)Field(State).intValue);
            if (Problem is { } problem)
                shown["problem"] = problem;
            return shown;
        }

        /// <summary>
        /// The argument's own type only chooses among overloads, because some clients send every value as text.
        /// Without an argument, no method that needs one is chosen.
        /// </summary>
        private List<Mode> ModesFor(JToken? argument)
        {
            if (argument is null)
                return eventArguments.Length > 0 ? new List<Mode> { Mode.EventDefined, Mode.Void } : new List<Mode> { Mode.Void };

            // Some clients send null for an argument that they leave out.
            if (argument.Type == JTokenType.Null)
                return ModesFor(null).Prepend(Mode.Object).ToList();
            if (argument is not JValue scalar)
                return new List<Mode> { Mode.Object };

            string text = scalar.ToString(CultureInfo.InvariantCulture);
            Mode spelled = bool.TryParse(text, out _) ? Mode.Bool
                : scalar.Type != JTokenType.Float && int.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out _) ? Mode.Int
                : double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out _) ? Mode.Float
                : Mode.Object;
            return new[] { scalar.Type == JTokenType.String ? Mode.String : spelled, spelled, Mode.Float }.Concat(ArgumentTypes.Keys).Distinct().ToList();
        }
    }
}
