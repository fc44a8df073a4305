using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public delegate void UnityAction<T0>(T0 arg0);

    public enum PersistentListenerMode
    {
        EventDefined = 0,
        Void = 1,
        Object = 2,
        Int = 3,
        Float = 4,
        String = 5,
        Bool = 6,
    }

    public enum UnityEventCallState
    {
        Off = 0,
        EditorAndRuntime = 1,
        RuntimeOnly = 2,
    }

    /// <summary>Its saved listeners have the field names of Unity's Runtime/Export/UnityEvent/UnityEvent.cs.</summary>
    [Serializable]
    public abstract class UnityEventBase
    {
        [SerializeField]
        private PersistentCallGroup m_PersistentCalls = new PersistentCallGroup();

        protected void Invoke(object[] parameters) => m_PersistentCalls.m_Calls.ForEach(call => call.Run(parameters));

        /// <summary>As in Unity, a listener whose target is a destroyed object is skipped.</summary>
        private protected static IEnumerable<T> Living<T>(T? listeners)
            where T : Delegate => (listeners?.GetInvocationList() ?? Array.Empty<Delegate>()).Where(it => it.Target is not Object target || target != null).Cast<T>();
    }

    [Serializable]
    public class UnityEvent : UnityEventBase
    {
        private UnityAction? added;

        public void AddListener(UnityAction call) => added += call;

        public void Invoke()
        {
            Invoke(Array.Empty<object>());
            foreach (UnityAction listener in Living(added))
                listener();
        }
    }

    [Serializable]
    public class UnityEvent<T0> : UnityEventBase
    {
        private UnityAction<T0>? added;

        public void AddListener(UnityAction<T0> call) => added += call;

        public void Invoke(T0 arg0)
        {
            Invoke(new object[] { arg0! });
            foreach (UnityAction<T0> listener in Living(added))
                listener(arg0);
        }
    }

    internal sealed class PersistentCallGroup
    {
        public List<PersistentCall> m_Calls = new List<PersistentCall>();
    }

    internal sealed class ArgumentCache
    {
        public Object? m_ObjectArgument;
        public string m_ObjectArgumentAssemblyTypeName = "";
        public int m_IntArgument;
        public float m_FloatArgument;
        public string m_StringArgument = "";
        public bool m_BoolArgument;
    }

    /// <summary>A new one is all zeros, which is why Unity's Inspector sets the state and the mode of each that it adds.</summary>
    internal sealed class PersistentCall
    {
        public Object? m_Target;
        public string m_TargetAssemblyTypeName = "";
        public string m_MethodName = "";
        public PersistentListenerMode m_Mode;
        public ArgumentCache m_Arguments = new ArgumentCache();
        public UnityEventCallState m_CallState;

        /// <summary>As in Unity, nothing happens and nothing is logged if the target has no such method.</summary>
        public void Run(object[] ofEvent)
        {
            if (m_Target == null || m_CallState == UnityEventCallState.Off || (m_CallState == UnityEventCallState.RuntimeOnly && !Application.isPlaying))
                return;

            object?[] values = m_Mode switch
            {
                PersistentListenerMode.EventDefined => ofEvent,
                PersistentListenerMode.Object => new object?[] { m_Arguments.m_ObjectArgument },
                PersistentListenerMode.Int => new object[] { m_Arguments.m_IntArgument },
                PersistentListenerMode.Float => new object[] { m_Arguments.m_FloatArgument },
                PersistentListenerMode.String => new object[] { m_Arguments.m_StringArgument },
                PersistentListenerMode.Bool => new object[] { m_Arguments.m_BoolArgument },
                _ => Array.Empty<object>(),
            };
            Type[] types = m_Mode == PersistentListenerMode.Object
                ? new[] { Type.GetType(m_Arguments.m_ObjectArgumentAssemblyTypeName, throwOnError: false) ?? typeof(Object) }
                : values.Select(value => value!.GetType()).ToArray();
            m_Target.GetType().GetMethod(m_MethodName, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic, null, types, null)?.Invoke(m_Target, values);
        }
    }
}
