name = input("Name: ")
print(f"Welcome,  {name}!")
