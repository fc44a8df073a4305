#nullable enable
using UnityEngine;

namespace SelftestFixtures
{
    /// <summary>Has a reference that may lead out of its prefab, and needs another component.</summary>
    [RequireComponent(typeof(Light))]
    public class SelftestTracker : MonoBehaviour
    {
        public float range = 1;
        public Transform? quarry;
    }
}
