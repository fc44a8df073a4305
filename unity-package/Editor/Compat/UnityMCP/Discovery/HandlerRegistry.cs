#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityMcpNative;

namespace UnityMCP.Editor
{
    /// <summary>Holds this script domain's handlers for one interface, both the discovered ones and those that code has registered.</summary>
    internal sealed class HandlerRegistry<T> where T : class
    {
        private readonly HandlerInstances instances;
        private readonly string keyName;
        private readonly Func<T, string?> readKey;
        private readonly List<Registered<T>> found = new List<Registered<T>>();
        private readonly List<Registered<T>> byHand = new List<Registered<T>>();
        private readonly List<(Type Class, Exception Failure)> faults = new List<(Type, Exception)>();
        private readonly List<Type> unconstructed = new List<Type>();
        private bool hasSearched;

        public HandlerRegistry(HandlerInstances instances, string keyName, Func<T, string?> readKey) =>
            (this.instances, this.keyName, this.readKey) = (instances, keyName, readKey);

        private string NoKey => $"its {keyName} is empty. Give it one.";

        /// <summary>This method is safe to call on any thread.</summary>
        public bool Register(T handler, bool isEnabledByDefault)
        {
            if (readKey(handler ?? throw new ArgumentNullException(nameof(handler))) is not { Length: > 0 } key)
            {
                ConsoleNotices.Warn($"{handler.GetType().FullName} was not registered, because {NoKey}");
                return false;
            }

            var added = new Registered<T>(key, handler, isEnabledByDefault);
            lock (byHand)
            {
                byHand.RemoveAll(added.IsRepeatOf);
                byHand.Add(added);
            }

            Catalogue.Invalidate();
            return true;
        }

        /// <summary>
        /// Lists built-in handlers, then discovered ones, then those that code has registered. A later handler replaces an
        /// earlier one with the same name.
        /// </summary>
        public List<Registered<T>> All()
        {
            SearchOnce();
            lock (byHand)
                return found.Where(each => !byHand.Exists(each.IsRepeatOf)).Concat(byHand).ToList();
        }

        public Registered<T>? Find(string key) => All().FindLast(each => each.Key == key);

        public void AddTo(Discovery discovery, Func<Registered<T>, Command> build)
        {
            foreach (Registered<T> each in All().FindAll(each => discovery.Covers(each.Handler.GetType())))
            {
                discovery.DependsOnState |= !BuiltIn.Covers(each.Handler.GetType());
                discovery.Add(each.Handler.GetType(), () => each.Key, _ => build(each));
            }

            foreach ((Type type, Exception failure) in faults.Where(fault => discovery.Covers(fault.Class) && !IsRegisteredByHand(fault.Class)))
                discovery.AddProblem(type, type.Name, failure);
            foreach (Type type in unconstructed.Where(type => discovery.Covers(type) && !IsRegisteredByHand(type)))
                discovery.AddRemark(type, "it cannot be constructed. Make it a plain class with a public constructor that has no parameters, or register it by hand.");
        }

        private bool IsRegisteredByHand(Type type)
        {
            lock (byHand)
                return byHand.Exists(each => each.Handler.GetType() == type);
        }

        private void SearchOnce()
        {
            if (hasSearched)
                return;

            // The flag is set first, because a constructor may ask for the handlers.
            hasSearched = true;
            IEnumerable<Type> classes = TypeCache.GetTypesDerivedFrom<T>().Where(type => !type.IsAbstract && !type.ContainsGenericParameters);
            foreach (Type type in Discovery.InStableOrder(classes).Where(type => !IsRegisteredByHand(type)))
            {
                try
                {
                    TakeIn(type);
                }
                catch (Exception failure) when (failure is not ThreadAbortException)
                {
                    faults.Add((type, failure));
                }
            }
        }

        private void TakeIn(Type type)
        {
            Discovery.RequireEditorAssembly(type);
            if (!HandlerInstances.CanConstruct(type))
            {
                unconstructed.Add(type);
                return;
            }

            var handler = (T)instances.Of(type);
            found.Add(new Registered<T>(readKey(handler) is { Length: > 0 } key ? key : throw new BridgeException(NoKey), handler, isEnabledByDefault: true));
        }
    }
}
