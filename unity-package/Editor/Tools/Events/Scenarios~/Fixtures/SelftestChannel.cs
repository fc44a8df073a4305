using UnityEngine;
using UnityEngine.Events;

public class SelftestChannel : ScriptableObject
{
    public UnityEvent raised = new UnityEvent();

    public void Raise() => raised.Invoke();
}
