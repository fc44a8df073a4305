#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;
using UnityEngine.Events;
using Mode = UnityEngine.Events.PersistentListenerMode;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>
    /// A persistent listener of a UnityEvent that a call has changed. Unity silently skips a listener whose
    /// target, method and mode do not agree. So this class fills in the fields as the Inspector's method menu
    /// would, and refuses a listener that could never run.
    /// </summary>
    internal sealed partial class EventListener
    {
        private const string Target = "m_Target";
        private const string TargetType = "m_TargetAssemblyTypeName";
        private const string MethodName = "m_MethodName";
        private const string ModeField = "m_Mode";
        private const string State = "m_CallState";

        /// <summary>The modes that pass a saved argument. Each has a field named after it, such as m_FloatArgument.</summary>
        private static readonly Dictionary<Mode, Type> ArgumentTypes = new Dictionary<Mode, Type>
        {
            [Mode.Object] = typeof(Object),
            [Mode.Int] = typeof(int),
            [Mode.Float] = typeof(float),
            [Mode.String] = typeof(string),
            [Mode.Bool] = typeof(bool),
        };

        private readonly SerializedProperty call;
        private readonly string path;
        private readonly Type[] eventArguments;
        private readonly HashSet<string> written;

        // Errors use the names under which the caller gives these two.
        private readonly string targetKey = Target;
        private readonly string argumentKey = "m_Arguments";

        /// <param name="written">The names of the listener's fields that the caller gave.</param>
        public EventListener(SerializedProperty call, Type? eventType, HashSet<string> written)
        {
            while (eventType != null && eventType.BaseType != typeof(UnityEventBase))
                eventType = eventType.BaseType;
            (this.call, this.written, path) = (call, written, PropertyPath.Shortened(call.propertyPath));
            eventArguments = eventType?.GetGenericArguments() ?? Type.EmptyTypes;
        }

        public static bool Is(Type? type) => type?.FullName == "UnityEngine.Events.PersistentCall";

        /// <summary>Sets usable defaults. A new list item is all zeros, which means that the listener is switched off.</summary>
        public static void Initialize(SerializedProperty call)
        {
            call.FindPropertyRelative(State)!.intValue = (int)UnityEventCallState.RuntimeOnly;
            call.FindPropertyRelative(ModeField)!.intValue = (int)Mode.Void;
        }

        public void Complete()
        {
            string name = Field(MethodName).stringValue;
            if (name.Length == 0 || written.All(field => field == State))
                return;

            Object? target = Field(Target).objectReferenceValue;
            if (target == null)
            {
                if (written.Contains(MethodName))
                    throw new ToolException("invalid_value", $"'{path}' names the method '{Resolver.Shortened(name)}' but no object to call it on. Give {Target} too.");
                return;
            }

            (Mode mode, Type? taken) = Bind(target, name, ModesToTry());
            if (mode == Mode.Object)
            {
                SerializedProperty argument = Argument(mode);
                argument.objectReferenceValue = (Object?)Values.To(taken!, Resolver.Describe(argument.objectReferenceValue), PropertyPath.Shortened(argument.propertyPath));
            }
        }

        private static string NameOf(Type type) => $"{type.FullName}, {type.Assembly.GetName().Name}";

        private static IEnumerable<MethodInfo> MethodsOf(Object receiver)
        {
            const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            for (Type? type = receiver.GetType(); type != null; type = type.BaseType)
            {
                foreach (MethodInfo method in type.GetMethods(Declared))
                    yield return method;
            }
        }

        private static string Signature(MethodInfo method) => $"{method.DeclaringType!.Name}.{method.Name}({string.Join(", ", method.GetParameters().Select(each => each.ParameterType.Name))})";

        private SerializedProperty Field(string name) => call.FindPropertyRelative(name)!;

        private SerializedProperty Argument(Mode mode) => Field($"m_Arguments.m_{mode}Argument");

        /// <summary>Points the listener at the method that fits the first possible mode. Returns that mode, and the type of the method's first parameter.</summary>
        private (Mode Mode, Type? Taken) Bind(Object target, string name, List<Mode> modes)
        {
            (Object receiver, MethodInfo method, Mode mode) = Choose(target, name, modes);
            Type? taken = method.GetParameters().FirstOrDefault()?.ParameterType;
            Field(Target).objectReferenceValue = receiver;
            Field(TargetType).stringValue = NameOf(method.DeclaringType!);
            Field(MethodName).stringValue = method.Name;
            Field(ModeField).intValue = (int)mode;
            Field("m_Arguments.m_ObjectArgumentAssemblyTypeName").stringValue = NameOf(mode == Mode.Object ? taken! : typeof(Object));
            return (mode, taken);
        }

        private (Object Receiver, MethodInfo Method, Mode Mode) Choose(Object target, string name, List<Mode> modes)
        {
            List<Object> receivers = ReceiversIn(target);
            var named = receivers.SelectMany(receiver => MethodsOf(receiver).Where(method => method.Name == name || method.Name == "set_" + name).Select(method => (receiver, method))).ToList();
            if (named.Count == 0)
            {
                IEnumerable<string> known = receivers.SelectMany(MethodsOf).Where(method => method.IsPublic && method.ReturnType == typeof(void)).Select(method => method.Name);
                throw new ToolException("not_found", $"'{path}' cannot call '{Resolver.Shortened(name)}': the {target.GetType().Name} '{target.name}' has no such method."
                    + $"{Suggestions.Offer(Suggestions.Nearest(name, known.Distinct()))} If the method belongs to another object, give that object as {targetKey}.");
            }

            var fitting = modes.SelectMany(mode => named.Where(each => Fits(each.method, mode)).Select(each => (each.receiver, each.method, mode))).ToList();
            if (fitting.Count == 0)
            {
                string mismatch = modes.Count == 1 && written.Count > 0 ? $" in mode {modes[0]}" : "";
                throw new ToolException("invalid_value", $"'{path}' cannot call {string.Join(" or ", named.Take(5).Select(each => Signature(each.method)))}{mismatch}. A listener's method returns nothing, "
                    + $"and takes either no arguments, the event's own values, or the one int, float, string, bool or object that is given in {argumentKey}.");
            }

            List<Object> able = fitting.Select(each => each.receiver).Distinct().ToList();
            if (able.Count > 1 && !able.Contains(target))
                throw new ToolException("ambiguous", $"'{path}': {able.Count} components of '{target.name}' have '{name}'. Give one of data.candidates as {targetKey}.", new { candidates = able.Take(20).Select(Resolver.Describe).ToList() });
            return fitting.First(each => able.Count == 1 || each.receiver == target);
        }

        /// <summary>
        /// Returns the objects that may have the method. For a GameObject these include its components, or only
        /// those of the type that the caller named.
        /// </summary>
        private List<Object> ReceiversIn(Object target)
        {
            if (target is not GameObject holder)
                return new List<Object> { target };

            List<Object> all = holder.GetComponents<Component>().Where(each => each != null).Prepend<Object>(holder).ToList();
            string typeName = written.Contains(TargetType) ? Field(TargetType).stringValue.Split(',')[0] : "";
            return all.FindAll(each => each.GetType().FullName == typeName || each.GetType().Name == typeName) is { Count: > 0 } ofType ? ofType : all;
        }

        /// <summary>
        /// Returns the modes in order of preference. If the caller gave a mode or an argument, only the matching modes are tried.
        /// </summary>
        private List<Mode> ModesToTry()
        {
            var current = (Mode)Field(ModeField).intValue;
            if (written.Contains(ModeField))
                return new List<Mode> { current };

            List<Mode> given = ArgumentTypes.Keys.Where(mode => written.Contains(Argument(mode).name)).ToList();
            if (given.Count > 1)
                given.RemoveAll(IsArgumentBlank);
            if (given.Count > 0)
                return given;

            // A listener without a method also has the mode Void. So if the method is new, Void does not count
            // as the user's choice.
            var modes = new List<Mode>();
            if (current != Mode.Void || !written.Contains(MethodName))
                modes.Add(current);
            if (eventArguments.Length > 0)
                modes.Add(Mode.EventDefined);
            return modes.Append(Mode.Void).Concat(ArgumentTypes.Keys).Distinct().ToList();
        }

        private bool IsArgumentBlank(Mode mode) => mode switch
        {
            Mode.Object => Argument(mode).objectReferenceValue == null,
            Mode.Int => Argument(mode).intValue == 0,
            Mode.Float => Argument(mode).floatValue == 0,
            Mode.String => Argument(mode).stringValue.Length == 0,
            _ => !Argument(mode).boolValue,
        };

        private bool Fits(MethodInfo method, Mode mode)
        {
            Type[] taken = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
            Type[] passed = mode == Mode.EventDefined ? eventArguments : ArgumentTypes.TryGetValue(mode, out Type saved) ? new[] { saved } : Type.EmptyTypes;
            bool Accepts(Type parameter, Type argument) => parameter == argument
                || (mode == Mode.Object ? argument.IsAssignableFrom(parameter) : !argument.IsValueType && parameter.IsAssignableFrom(argument));
            return method.ReturnType == typeof(void) && !method.ContainsGenericParameters && taken.Length == passed.Length && taken.Zip(passed, Accepts).All(accepts => accepts);
        }
    }
}
