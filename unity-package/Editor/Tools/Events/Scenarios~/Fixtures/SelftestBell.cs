using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

/// <summary>Raises its events when the game starts, and has a method for each kind of listener.</summary>
public class SelftestBell : MonoBehaviour
{
    public UnityEvent rung = new UnityEvent();
    public List<Chime> chimes = new List<Chime> { new Chime() };
    public string heard = "";

    public void Count(int times) => heard += "int " + times + ";";

    public void Count(float times) => heard += "float " + (int)(times * 10) + ";";

    public void Light(Light lamp) => heard += lamp.name + ";";

    public void Say(string word) => heard += word + ";";

    private void Start()
    {
        rung.Invoke();
        chimes[0].struck.Invoke("dong");
    }

    [Serializable]
    public class Chime
    {
        public Struck struck = new Struck();
    }

    [Serializable]
    public class Struck : UnityEvent<string> { }
}
