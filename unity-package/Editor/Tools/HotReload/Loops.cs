#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Finds the methods in which another thread can stay for long. Such a call never sees a patch of its method.</summary>
    internal static class Loops
    {
        private const byte TwoByteOpCode = 0xFE;

        private static readonly Dictionary<short, OperandType> Operands = typeof(OpCodes).GetFields()
            .Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value, code => code.OperandType);

        /// <summary>The methods of which an earlier patch had a loop.</summary>
        private static readonly HashSet<MethodInfo> WerePatchedToLoop = new HashSet<MethodInfo>();

        /// <summary>Whether any code that the method has had so far in this domain has a loop.</summary>
        public static bool MayHoldThread(MethodInfo original) => !IsFrameMessage(original) && (WerePatchedToLoop.Contains(original) || HasLoop(original));

        public static void Remember(Redirection applied)
        {
            // A traced method's body is another method of its replacement's class.
            if (Patch.MethodsOf(applied.Replacement.DeclaringType!).Any(HasLoop))
                WerePatchedToLoop.Add(applied.Original);
        }

        /// <summary>Unity sends these on the main thread, which is not in them while it applies a patch.</summary>
        private static bool IsFrameMessage(MethodInfo method) =>
            method.Name is "Update" or "LateUpdate" or "FixedUpdate" or "OnGUI" && typeof(MonoBehaviour).IsAssignableFrom(method.DeclaringType);

        /// <summary>Looks for a branch that goes backwards.</summary>
        private static bool HasLoop(MethodBase method)
        {
            byte[] il = method.GetMethodBody()?.GetILAsByteArray() ?? Array.Empty<byte>();
            for (int at = 0; at < il.Length;)
            {
                short code = il[at++];
                if (code == TwoByteOpCode)
                    code = (short)((code << 8) | il[at++]);
                OperandType operand = Operands[code];
                if ((operand == OperandType.ShortInlineBrTarget && (sbyte)il[at] < 0) || (operand == OperandType.InlineBrTarget && BitConverter.ToInt32(il, at) < 0))
                    return true;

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
            return false;
        }
    }
}
