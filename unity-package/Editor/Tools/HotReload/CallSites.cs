#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Threading;

namespace UnityMcpNative.Tools
{
    /// <summary>Finds the callers of a method in the IL of the loaded assemblies. Each assembly is read once in a domain.</summary>
    internal sealed class CallSites
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        private const int MethodDefinitionTable = 0x06;
        private const byte TwoByteOpCode = 0xFE;

        private static readonly Dictionary<short, OperandType> Operands = typeof(OpCodes).GetFields()
            .Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value, code => code.OperandType);

        private static readonly Dictionary<Assembly, CallSites> ByAssembly = new Dictionary<Assembly, CallSites>();

        private readonly Module module;
        private readonly HashSet<string?> references;
        private Dictionary<(Module Module, int Token, Use Use), MethodBase>? callers;

        private CallSites(Assembly assembly) =>
            (module, references) = (assembly.ManifestModule, new HashSet<string?>(assembly.GetReferencedAssemblies().Select(name => name.Name)));

        private enum Use
        {
            Call,
            VirtualCall,
            CallOnTypeArgument,
            Delegate,
        }

        public static IEnumerable<MethodBase> MethodsOf(Type type) => type.GetMethods(Declared).Concat<MethodBase>(type.GetConstructors(Declared));

        /// <summary>Finds a method that calls this one with no virtual dispatch.</summary>
        public static MethodBase? FindDirectCaller(MethodInfo callee) =>
            Find(callee, Use.Call)
            ?? (!callee.IsVirtual || callee.IsFinal || callee.DeclaringType!.IsSealed ? Find(callee, Use.VirtualCall) : null)

            // Native code calls a static method's delegate through a wrapper, which makes a direct call.
            ?? (callee.IsStatic ? Find(callee, Use.Delegate) : null);

        /// <summary>Finds a method that calls this one on a struct or on a value of a type parameter.</summary>
        public static MethodBase? FindGenericCaller(MethodInfo callee) => Find(callee, Use.CallOnTypeArgument);

        private static MethodBase? Find(MethodInfo callee, Use use)
        {
            string? name = callee.Module.Assembly.GetName().Name;
            foreach (Assembly assembly in AssembliesResource.Loaded.Where(assembly => !assembly.IsDynamic))
            {
                if (!ByAssembly.TryGetValue(assembly, out CallSites? sites))
                    ByAssembly[assembly] = sites = new CallSites(assembly);
                bool mayCall = sites.module == callee.Module || sites.references.Contains(name);
                if (mayCall && (sites.callers ??= sites.Read()).TryGetValue((callee.Module, callee.MetadataToken, use), out MethodBase? caller))
                    return caller;
            }
            return null;
        }

        private static IEnumerable<(int Token, Use Use)> UsesIn(byte[] il)
        {
            short previous = 0;
            for (int at = 0; at < il.Length;)
            {
                short code = il[at++];
                if (code == TwoByteOpCode)
                    code = (short)((code << 8) | il[at++]);
                OperandType operand = Operands[code];
                if (operand == OperandType.InlineMethod)
                {
                    Use use = code == OpCodes.Ldftn.Value || code == OpCodes.Ldvirtftn.Value ? Use.Delegate
                        : code != OpCodes.Callvirt.Value ? Use.Call
                        : previous == OpCodes.Constrained.Value ? Use.CallOnTypeArgument : Use.VirtualCall;
                    yield return (BitConverter.ToInt32(il, at), use);
                    if (use == Use.CallOnTypeArgument)
                        yield return (BitConverter.ToInt32(il, at), Use.VirtualCall);
                }
                previous = code;
                at += operand switch
                {
                    OperandType.InlineNone => 0,
                    OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                    OperandType.InlineVar => 2,
                    OperandType.InlineI8 or OperandType.InlineR => 8,
                    OperandType.InlineSwitch => 4 + (4 * BitConverter.ToInt32(il, at)),
                    _ => 4,
                };
            }
        }

        /// <summary>Runs a step of reflection. What reflection cannot load, Mono cannot compile either, so it calls nothing.</summary>
        private static T? IfLoadable<T>(Func<T?> load)
            where T : class
        {
            try
            {
                return load();
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                return null;
            }
        }

        private Dictionary<(Module, int, Use), MethodBase> Read()
        {
            var (found, seen) = (new Dictionary<(Module, int, Use), MethodBase>(), new HashSet<(int, Use)>());
            foreach (MethodBase caller in LoadableTypes().SelectMany(type => IfLoadable(() => MethodsOf(type)) ?? Array.Empty<MethodBase>()))
            {
                foreach ((int token, Use use) in UsesIn(IfLoadable(() => caller.GetMethodBody()?.GetILAsByteArray()) ?? Array.Empty<byte>()).Where(seen.Add))
                {
                    if (token >> 24 == MethodDefinitionTable)
                        found[(module, token, use)] = caller;
                    else if (IfLoadable(() => Resolve(token, caller)) is { } callee)
                        found[(callee.Module, callee.MetadataToken, use)] = caller;
                }
            }
            return found;
        }

        private MethodBase? Resolve(int token, MethodBase caller) =>
            module.ResolveMethod(token, caller.DeclaringType!.GetGenericArguments(), caller.IsGenericMethod ? caller.GetGenericArguments() : null);

        private IEnumerable<Type> LoadableTypes()
        {
            try
            {
                return module.Assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partial)
            {
                return partial.Types.OfType<Type>();
            }
        }
    }
}
