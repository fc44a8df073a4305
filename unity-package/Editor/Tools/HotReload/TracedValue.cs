#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Takes a small snapshot of an argument or a result. It reads fields and never calls a script's ToString, getter or
    /// enumerator, since those could loop, throw or change the game.
    /// </summary>
    internal sealed class TracedValue
    {
        private const int MaxDepth = 3;
        private const int MaxItems = 10;
        private const int MaxValues = 40;
        private const int MaxChars = 200;
        private const string More = "…";
        private const BindingFlags OwnFields = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        /// <summary>A script can override the property Message.</summary>
        private static readonly FieldInfo? ExceptionMessage = typeof(Exception).GetField("_message", OwnFields);

        private readonly bool isMainThread;
        private int valuesLeft = MaxValues;

        private TracedValue(bool isMainThread) => this.isMainThread = isMainThread;

        public static JToken Of(object? value, bool isMainThread) => new TracedValue(isMainThread).Take(value, 0);

        private static bool IsFromFramework(Type type) => type.Assembly == typeof(object).Assembly || type.Assembly == typeof(Queue<>).Assembly || type.Assembly == typeof(HashSet<>).Assembly;

        private static bool IsPlainCollection(Type type) => type.IsArray || (type.IsGenericType && type.GetGenericTypeDefinition() is var kind
            && (kind == typeof(List<>) || kind == typeof(Dictionary<,>) || kind == typeof(HashSet<>) || kind == typeof(Queue<>) || kind == typeof(Stack<>)));

        /// <summary>The field of an auto-property is named after it, in angle brackets.</summary>
        private static string NameOf(FieldInfo field) => field.Name.IndexOf('>') is var end && end > 1 ? field.Name.Substring(1, end - 1) : field.Name;

        private static IEnumerable<FieldInfo> FieldsOf(Type? type)
        {
            for (; type != null; type = type.BaseType)
            {
                foreach (FieldInfo field in type.GetFields(OwnFields).Where(field => !Pointers.IsPointer(field.FieldType)))
                    yield return field;
            }
        }

        private JToken Take(object? value, int depth)
        {
            valuesLeft--;
            try
            {
                return value switch
                {
                    null => JValue.CreateNull(),
                    string text => Texts.Shortened(text, MaxChars),
                    float number when !float.IsFinite(number) => number.ToString(CultureInfo.InvariantCulture),
                    double number when !double.IsFinite(number) => number.ToString(CultureInfo.InvariantCulture),
                    bool or sbyte or byte or short or ushort or int or uint or long or ulong or float or double or decimal => new JValue(value),
                    Enum or char or IntPtr or UIntPtr or Guid or TimeSpan or DateTime or DateTimeOffset => Convert.ToString(value, CultureInfo.InvariantCulture),
                    UnityEngine.Object unityObject => Describe(unityObject),
                    Exception failure => $"{failure.GetType().Name}: {Texts.Shortened(ExceptionMessage?.GetValue(failure) as string, MaxChars)}",
                    _ => Open(value, depth),
                };
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                // Another thread may be changing a collection, and Unity forbids its API while it serializes.
                return $"({value?.GetType().Name})";
            }
        }

        private string Describe(UnityEngine.Object target)
        {
            string type = target.GetType().Name;
            if (!isMainThread)
                return $"({type})";
            return target == null ? $"destroyed ({type})" : $"{Texts.Shortened(target.name, MaxChars)} ({type} {ObjectIds.Of(target)})";
        }

        private JToken Open(object value, int depth)
        {
            Type type = value.GetType();
            bool isCollection = IsPlainCollection(type);
            if (depth == MaxDepth || value is Delegate || (!isCollection && !type.IsValueType && IsFromFramework(type)))
                return $"({type.Name})";
            if (isCollection)
                return TakeItems((IEnumerable)value, depth);
            return FunctionPointerArrays.AreRuledOut(type.Assembly) ? TakeFields(value, depth) : (JToken)$"({type.Name})";
        }

        private JArray TakeItems(IEnumerable collection, int depth)
        {
            var items = new JArray();
            foreach (object? item in collection)
            {
                if (items.Count == MaxItems || valuesLeft <= 0)
                {
                    items.Add(collection is ICollection counted ? $"{More} {counted.Count} in all" : More);
                    break;
                }
                items.Add(Take(item, depth + 1));
            }
            return items;
        }

        private JObject TakeFields(object value, int depth)
        {
            var fields = new JObject();
            foreach (FieldInfo field in FieldsOf(value.GetType()))
            {
                if (fields.Count == MaxItems || valuesLeft <= 0)
                {
                    fields[More] = "more fields";
                    break;
                }
                fields[NameOf(field)] = Take(field.GetValue(value), depth + 1);
            }
            return fields;
        }
    }
}
